"""saidwhen export and saidwhen import"""


def export() -> None:
    raise NotImplementedError


def restore() -> None:
    raise NotImplementedError
