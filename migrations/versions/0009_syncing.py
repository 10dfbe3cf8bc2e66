"""What it takes to keep a folder in step: where each output's file lay, what it held, and when it was changed."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    for name in ("folders", "content", "stamp"):
        op.add_column("origins", sa.Column(name, sa.String, nullable=False, server_default=""))
