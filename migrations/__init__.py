"""Alembic migrations. They ship in the package and run when a database is opened."""
