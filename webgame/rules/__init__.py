"""The games, pure: no web, I/O, clock or source of randomness. Private to this project."""
