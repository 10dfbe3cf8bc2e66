"""Recordings' metadata, and the names that users gave their speakers."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "fields",
        sa.Column("recording", sa.Integer, sa.ForeignKey("recordings.key", ondelete="CASCADE"), primary_key=True),
        sa.Column("field", sa.String, primary_key=True, index=True),
        sa.Column("value", sa.String, nullable=False),
        sa.Column("is_from_file", sa.Boolean, nullable=False),
    )
    op.create_table(
        "speakers",
        sa.Column("recording", sa.Integer, sa.ForeignKey("recordings.key", ondelete="CASCADE"), primary_key=True),
        sa.Column("label", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
    )
