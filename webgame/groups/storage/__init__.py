"""The database: one SQLAlchemy Core code path for SQLite and PostgreSQL."""

__all__: list[str] = []
