"""The pages of the odds lab."""
