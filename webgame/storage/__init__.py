"""What a server keeps: its database, migrations, keys and backups. Private to this project.

One SQLAlchemy code path serves SQLite and PostgreSQL. `errors`, `keys` and `location` do not
import SQLAlchemy, so that a server without a database never loads it.
"""
