"""The games' rules, with no web, I/O, clock or randomness. Private to this project."""
