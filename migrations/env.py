"""Alembic's entry point. The caller passes a connection on which it holds the write lock."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
