"""HTTP, the command line, settings and the database."""
