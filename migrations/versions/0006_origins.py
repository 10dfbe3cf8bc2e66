"""The files that outputs came from, and the media files that are on their way in or out."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "origins",
        sa.Column("recording", sa.Integer, sa.ForeignKey("recordings.key", ondelete="CASCADE"), primary_key=True),
        sa.Column("recognizer", sa.String, primary_key=True),
        sa.Column("channel", sa.String, primary_key=True),
        sa.Column("path", sa.String, nullable=False),
    )
    op.create_table(
        "loose_media", sa.Column("file", sa.String, primary_key=True), sa.Column("expires", sa.Double, nullable=False)
    )
