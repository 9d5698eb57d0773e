"""Reads an adventure's TOML file, and finds all that is wrong with it."""
