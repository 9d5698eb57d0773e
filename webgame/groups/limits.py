"""The limits on groups. docs/groups.md states these, and a test compares the two."""

GROUPS = 1000
MEMBERS = 50
"""The most members in a group, its game master included."""
OPEN_CHALLENGES = 20
CHALLENGES = 5000
DRAFTS = 100
TRIES = 10
"""The most tries by one member at one challenge."""
LOG_LINES = 5000
"""The most lines kept in a log. Older ones are dropped, but their results are kept."""
OWN_CHANGES = 200
"""The changes to a sheet in 24 hours, past which its owner may make no more."""
STORY_CHARACTERS = 1000
"""The most in a challenge's story, and in each of its outcomes' texts and effects."""
EXPORTS = 2
"""The most exports of one group under way at once, in each worker."""
ALL_EXPORTS = 6
"""The same, of all groups together."""
TITLE_LENGTH = 120
"""The most characters in a group's name or a challenge's title."""
NICKNAME_LENGTH = 40
