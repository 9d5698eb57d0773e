"""Posts a group's challenges, results and standings to a Discord webhook. See docs/discord.md."""
