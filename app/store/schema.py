"""The tables. A change here needs a migration, and a test checks that the two agree."""

from typing import Any

import sqlalchemy as sa

metadata = sa.MetaData()


def _key(name: str, kind: Any = sa.String) -> sa.Column:
    return sa.Column(name, kind, primary_key=True)


def _required(kind: Any, *names: str, **options: Any) -> list[sa.Column]:
    return [sa.Column(name, kind, nullable=False, **options) for name in names]


def _part_of(name: str, owner: str, **options: Any) -> sa.Column:
    return sa.Column(name, sa.ForeignKey(owner, ondelete="CASCADE"), primary_key=True, **options)


def _table(name: str, *parts: Any) -> sa.Table:
    return sa.Table(name, metadata, *parts)


state = _table(
    "state",
    # Every write raises it first: that takes turns among writers, and tells readers that something changed.
    *_required(sa.BigInteger, "generation"),
    # Random. It tells this database's files from another's in a data folder.
    *_required(sa.String, "identity"),
)

blocks = _table(
    "blocks",
    _key("id"),
    *_required(sa.String, "language"),
    *_required(sa.BigInteger, "bins"),
    # `removed` counts the recordings that left since the block was made. Its file still holds them.
    *_required(sa.Integer, "recordings", "removed"),
)

recordings = _table(
    "recordings",
    _key("key", sa.Integer),
    *_required(sa.String, "id", unique=True),
    *_required(sa.String, "block", index=True),
    *_required(sa.String, "language", "builder"),
    *_required(sa.Double, "seconds"),
    *_required(sa.BigInteger, "revision", "bins", "words", "arcs"),
    *_required(sa.JSON, "recipe", "breakdown"),
    sa.Index("ix_recordings_builder", "language", "builder"),
)

outputs = _table(
    "outputs",
    _part_of("recording", "recordings.key"),
    _key("position", sa.Integer),
    *_required(sa.String, "recognizer", "kind", "channel"),
    *_required(sa.Integer, "rank", "tokens"),
)

origins = _table(
    "origins",
    _part_of("recording", "recordings.key"),
    _key("recognizer"),
    _key("channel"),
    *_required(sa.String, "path"),
    *_required(sa.String, "hearing", "folders", "content", "stamp", server_default=""),
)

passages = _table(
    "passages",
    _part_of("recording", "recordings.key"),
    _key("output", sa.Integer),
    _key("position", sa.Integer),
    *_required(sa.Double, "start", "end"),
    *_required(sa.LargeBinary, "tokens"),
)

networks = _table(
    "networks",
    _part_of("recording", "recordings.key"),
    _key("channel"),
    *_required(sa.LargeBinary, "arcs", "times", "words"),
)

fields = _table(
    "fields",
    _part_of("recording", "recordings.key"),
    sa.Column("field", sa.String, primary_key=True, index=True),
    *_required(sa.String, "value"),
    # What a file brought yields to a later file. What the user set does not.
    *_required(sa.Boolean, "is_from_file"),
)

speakers = _table("speakers", _part_of("recording", "recordings.key"), _key("label"), *_required(sa.String, "name"))

marks = _table(
    "marks",
    _key("key", sa.Integer),
    *_required(sa.String, "term", "heard", "verdict"),
    *_required(sa.BigInteger, "revision"),
    # A mark on a whole spelling has none of these.
    sa.Column("recording", sa.ForeignKey("recordings.key", ondelete="CASCADE"), index=True),
    *(sa.Column(name, sa.String) for name in ("channel", "timing")),
    *(sa.Column(name, sa.Double) for name in ("start", "end")),
)

watchlists = _table(
    "watchlists",
    _key("key", sa.Integer),
    *_required(sa.String, "name", unique=True),
    # A UUID, which tells it from an earlier list of this name.
    *_required(sa.String, "stamp"),
    *_required(sa.JSON, "entries", "filters"),
    # `edition` counts its edits. The others are cursors: the command's, and the page's.
    *_required(sa.BigInteger, "edition", "printed", "read"),
)

# A recording with no row here is new to the list.
watched = _table(
    "watched",
    _part_of("watchlist", "watchlists.key"),
    _part_of("recording", "recordings.key", index=True),
    # The revision that was searched, and what the list's filters left of it.
    *_required(sa.BigInteger, "revision"),
    *_required(sa.String, "passing"),
    # The first edition that came after the recording. It is old to the queries that were added from then on.
    sa.Column("predates", sa.BigInteger),
)

watchlist_hits = _table(
    "watchlist_hits",
    sa.Column("cursor", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("watchlist", sa.ForeignKey("watchlists.key", ondelete="CASCADE"), nullable=False),
    sa.Column("recording", sa.ForeignKey("recordings.key", ondelete="CASCADE"), nullable=False, index=True),
    *_required(sa.String, "query"),
    *_required(sa.Double, "found"),
    *_required(sa.JSON, "hit"),
    sa.Index("ix_watchlist_hits_watchlist", "watchlist", "cursor"),
)

# One row, from the first hit on.
watch_progress = _table(
    "watch_progress",
    *_required(sa.BigInteger, "last_cursor", "delivered", "message_end", "failures"),
    *_required(sa.String, "message"),
    *_required(sa.Double, "next_attempt"),
)

classifiers = _table("models", _key("digest"), *_required(sa.JSON, "classifier"))

lexicon = _table(
    "lexicon",
    _key("language"),
    _key("spelling"),
    *_required(sa.String, "term"),
    *_required(sa.JSON, "pronunciations"),
    *_required(sa.BigInteger, "revision"),
)

media = _table(
    "media",
    _part_of("recording", "recordings.key"),
    *_required(sa.String, "file", "type"),
    *_required(sa.BigInteger, "bytes"),
)

# Files that this database made and that no recording holds, yet or any more. No other media file is ever removed.
loose_media = _table("loose_media", _key("file"), *_required(sa.Double, "expires"))

topic_models = _table(
    "topic_models",
    _key("name"),
    # `stamp` is new with each training, so that scores from an earlier model of this name are not taken for its own.
    *_required(sa.String, "stamp", "method"),
    *_required(sa.Integer, "format", "lexicon"),
    *_required(sa.JSON, "options", "topics", "languages"),
    *_required(sa.LargeBinary, "arrays"),
)

topic_labels = _table(
    "topic_labels",
    _part_of("model", "topic_models.name"),
    _part_of("recording", "recordings.key", index=True),
    _key("topic"),
)

topic_quotations = _table(
    "topic_quotations",
    _part_of("model", "topic_models.name"),
    _part_of("recording", "recordings.key", index=True),
    _key("position", sa.Integer),
    *_required(sa.String, "phonemes"),
)
