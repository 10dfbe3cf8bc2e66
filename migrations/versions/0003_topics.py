"""Topic models and their labels."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _owners() -> list[sa.Column]:
    return [
        sa.Column("model", sa.String, sa.ForeignKey("topic_models.name", ondelete="CASCADE"), primary_key=True),
        sa.Column(
            "recording", sa.Integer, sa.ForeignKey("recordings.key", ondelete="CASCADE"), primary_key=True, index=True
        ),
    ]


def upgrade() -> None:
    op.create_table(
        "topic_models",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("stamp", sa.String, nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("method", sa.String, nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("topics", sa.JSON, nullable=False),
        sa.Column("languages", sa.JSON, nullable=False),
        sa.Column("lexicon", sa.Integer, nullable=False),
        sa.Column("arrays", sa.LargeBinary, nullable=False),
    )
    op.create_table("topic_labels", *_owners(), sa.Column("topic", sa.String, primary_key=True))
    op.create_table(
        "topic_quotations",
        *_owners(),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("phonemes", sa.String, nullable=False),
    )
