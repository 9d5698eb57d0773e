"""How much a server holds. docs/groups.md states these, and a test compares the two."""

GROUPS = 1000
MEMBERS = 50
"""In a group, its game master included."""
OPEN_CHALLENGES = 20
CHALLENGES = 5000
TRIES = 10
"""By one member at one challenge."""
LOG_LINES = 5000
"""Older lines are dropped. The results that they told of are kept."""
TITLE_BYTES = 120
