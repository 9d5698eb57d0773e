"""Gaming groups: who is in them and what they play. Private to this project.

Only `store` imports SQLAlchemy, and the rest imports it on first use, so a server without groups
does not load it.
"""
