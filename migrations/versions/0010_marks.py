"""Marks on hits, and on whole spellings."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "marks",
        sa.Column("key", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.String, nullable=False) for name in ("term", "heard", "verdict")),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("recording", sa.Integer, sa.ForeignKey("recordings.key", ondelete="CASCADE"), index=True),
        *(sa.Column(name, sa.String) for name in ("channel", "timing")),
        *(sa.Column(name, sa.Double) for name in ("start", "end")),
    )
