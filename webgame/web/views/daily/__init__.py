"""The pages of the daily."""
