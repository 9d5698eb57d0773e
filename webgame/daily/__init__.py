"""The daily: one round of each game, on the same dice for everyone who plays that date."""
