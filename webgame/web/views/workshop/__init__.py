"""The workshop: where packs are made and edited."""
