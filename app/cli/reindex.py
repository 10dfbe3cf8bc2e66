"""saidwhen reindex"""


def reindex() -> None:
    raise NotImplementedError
