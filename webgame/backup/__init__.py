"""Saving and restoring all that a server holds: its keys, groups and adventures. Private."""

__all__: list[str] = []
