"""The tables. A change here needs a migration, and a test checks that the two agree."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
)

metadata = MetaData()

state = Table(
    "state",
    metadata,
    # Every write raises it first: that takes turns among writers, and tells readers that something changed.
    Column("generation", BigInteger, nullable=False),
    # Random. It tells this database's files from another's in a data folder.
    Column("identity", String, nullable=False),
)

blocks = Table(
    "blocks",
    metadata,
    Column("id", String, primary_key=True),
    Column("language", String, nullable=False),
    Column("bins", BigInteger, nullable=False),
    Column("recordings", Integer, nullable=False),
    # Recordings that were replaced or deleted since the block was made. Its file still holds them.
    Column("removed", Integer, nullable=False),
)

recordings = Table(
    "recordings",
    metadata,
    Column("key", Integer, primary_key=True),
    Column("id", String, nullable=False, unique=True),
    Column("revision", BigInteger, nullable=False),
    Column("block", String, nullable=False, index=True),
    Column("language", String, nullable=False),
    Column("recipe", JSON, nullable=False),
    Column("builder", String, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("bins", BigInteger, nullable=False),
    Column("words", BigInteger, nullable=False),
    Column("arcs", BigInteger, nullable=False),
    Column("breakdown", JSON, nullable=False),
    Index("ix_recordings_builder", "language", "builder"),
)


def _part_of_recording() -> Column[int]:
    return Column("recording", Integer, ForeignKey("recordings.key", ondelete="CASCADE"), primary_key=True)


outputs = Table(
    "outputs",
    metadata,
    _part_of_recording(),
    Column("position", Integer, primary_key=True),
    Column("recognizer", String, nullable=False),
    Column("kind", String, nullable=False),
    Column("rank", Integer, nullable=False),
    Column("channel", String, nullable=False),
    Column("tokens", Integer, nullable=False),
)

passages = Table(
    "passages",
    metadata,
    _part_of_recording(),
    Column("output", Integer, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("start", Double, nullable=False),
    Column("end", Double, nullable=False),
    Column("tokens", LargeBinary, nullable=False),
)

networks = Table(
    "networks",
    metadata,
    _part_of_recording(),
    Column("channel", String, primary_key=True),
    Column("arcs", LargeBinary, nullable=False),
    Column("times", LargeBinary, nullable=False),
    Column("words", LargeBinary, nullable=False),
)
