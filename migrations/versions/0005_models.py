"""The OOV classifiers that recordings were built with."""

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    pass
