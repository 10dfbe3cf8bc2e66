"""Watchlists, what they have searched, and their hits."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def _required(kind: Any, *names: str) -> list[sa.Column]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _owner(name: str, **options: Any) -> sa.Column:
    return sa.Column(name, sa.Integer, sa.ForeignKey(f"{name}s.key", ondelete="CASCADE"), nullable=False, **options)


def upgrade() -> None:
    op.create_table(
        "watchlists",
        sa.Column("key", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False, unique=True),
        *_required(sa.String, "stamp"),
        *_required(sa.JSON, "entries", "filters"),
        *_required(sa.BigInteger, "edition", "printed", "read"),
    )
    op.create_table(
        "watched",
        _owner("watchlist", primary_key=True),
        _owner("recording", primary_key=True, index=True),
        *_required(sa.BigInteger, "revision"),
        *_required(sa.String, "passing"),
        sa.Column("predates", sa.BigInteger),
    )
    op.create_table(
        "watchlist_hits",
        sa.Column("cursor", sa.BigInteger, primary_key=True, autoincrement=False),
        _owner("watchlist"),
        _owner("recording", index=True),
        *_required(sa.String, "query"),
        *_required(sa.Double, "found"),
        *_required(sa.JSON, "hit"),
    )
    op.create_index("ix_watchlist_hits_watchlist", "watchlist_hits", ["watchlist", "cursor"])
    op.create_table(
        "watch_progress",
        *_required(sa.BigInteger, "last_cursor", "delivered", "message_end", "failures"),
        *_required(sa.String, "message"),
        *_required(sa.Double, "next_attempt"),
    )
