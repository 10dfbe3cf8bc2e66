"""The OOV classifiers that recordings were built with."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "models",
        sa.Column("digest", sa.String, primary_key=True),
        sa.Column("classifier", sa.JSON, nullable=False),
    )
