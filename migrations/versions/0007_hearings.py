"""What each output that was transcribed here came from. From now on, a media file may also be a link."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("origins", sa.Column("hearing", sa.String, nullable=False, server_default=""))
