"""Users' own pronunciations."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "lexicon",
        sa.Column("language", sa.String, primary_key=True),
        sa.Column("spelling", sa.String, primary_key=True),
        sa.Column("term", sa.String, nullable=False),
        sa.Column("pronunciations", sa.JSON, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
    )
