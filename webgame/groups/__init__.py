"""Gaming groups: who is in them, what they play, and the store that keeps it. Private.

Only `storage` imports SQLAlchemy, and the rest never imports `storage` at run time, so a
server without groups does not load it.
"""

__all__: list[str] = []
