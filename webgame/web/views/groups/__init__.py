"""The pages of a gaming group."""
