"""Recordings' audio and video."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "media",
        sa.Column("recording", sa.Integer, sa.ForeignKey("recordings.key", ondelete="CASCADE"), primary_key=True),
        sa.Column("file", sa.String, nullable=False),
        sa.Column("type", sa.String, nullable=False),
        sa.Column("bytes", sa.BigInteger, nullable=False),
    )
