"""What a blogger needs around an embed: the builder, oEmbed and the helper script."""
