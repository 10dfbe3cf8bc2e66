"""Recordings, with their transcripts and networks."""

from secrets import token_hex

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(name: str, kind: type[sa.types.TypeEngine]) -> sa.Column:
    return sa.Column(name, kind, nullable=False)


def _part_of_recording() -> sa.Column:
    return sa.Column("recording", sa.Integer, sa.ForeignKey("recordings.key", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    state = op.create_table("state", _required("generation", sa.BigInteger), _required("identity", sa.String))
    op.bulk_insert(state, [{"generation": 0, "identity": token_hex(6)}])
    op.create_table(
        "blocks",
        sa.Column("id", sa.String, primary_key=True),
        _required("language", sa.String),
        _required("bins", sa.BigInteger),
        _required("recordings", sa.Integer),
        _required("removed", sa.Integer),
    )
    op.create_table(
        "recordings",
        sa.Column("key", sa.Integer, primary_key=True),
        sa.Column("id", sa.String, nullable=False, unique=True),
        _required("revision", sa.BigInteger),
        sa.Column("block", sa.String, nullable=False, index=True),
        _required("language", sa.String),
        _required("recipe", sa.JSON),
        _required("builder", sa.String),
        _required("seconds", sa.Double),
        _required("bins", sa.BigInteger),
        _required("words", sa.BigInteger),
        _required("arcs", sa.BigInteger),
        _required("breakdown", sa.JSON),
        sa.Index("ix_recordings_builder", "language", "builder"),
    )
    op.create_table(
        "outputs",
        _part_of_recording(),
        sa.Column("position", sa.Integer, primary_key=True),
        _required("recognizer", sa.String),
        _required("kind", sa.String),
        _required("rank", sa.Integer),
        _required("channel", sa.String),
        _required("tokens", sa.Integer),
    )
    op.create_table(
        "passages",
        _part_of_recording(),
        sa.Column("output", sa.Integer, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        _required("start", sa.Double),
        _required("end", sa.Double),
        _required("tokens", sa.LargeBinary),
    )
    op.create_table(
        "networks",
        _part_of_recording(),
        sa.Column("channel", sa.String, primary_key=True),
        _required("arcs", sa.LargeBinary),
        _required("times", sa.LargeBinary),
        _required("words", sa.LargeBinary),
    )
