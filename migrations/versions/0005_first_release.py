"""The oldest schema that was released. A new database skips the migrations: it is made from app/store/schema.py."""

revision = "0005"
down_revision = None
