"""Pips & Peril. docs/interface.md lists what is public; every other name is private."""

__all__: list[str] = []
