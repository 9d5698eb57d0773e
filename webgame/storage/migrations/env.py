"""Alembic's entry point, run inside the transaction that `migrate.upgrade` was given.

SQLite keeps its foreign keys on here, so rebuilding a table (Alembic's batch mode) would cascade
into the rows that refer to it. Add and drop columns in place instead.
"""

from alembic import context

from webgame.storage.schema import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"],
    version_table=VERSION_TABLE,
    transactional_ddl=True,
)
context.run_migrations()
