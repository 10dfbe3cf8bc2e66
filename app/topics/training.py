"""Making and removing topic models."""

from collections.abc import Iterable

from saidwhen.app.store import topics as store
from saidwhen.app.store.database import Database
from saidwhen.app.store.shelf import Shelf
from saidwhen.app.topics.labelling import Label, check_name, to_labels
from saidwhen.app.topics.scores import forget_old_scores
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.parallel import Progress, no_progress
from saidwhen.search.topics import model
from saidwhen.search.topics.options import Method, Options
from saidwhen.search.topics.speech import speeches_of


def train(
    database: Database,
    shelf: Shelf,
    name: str,
    given: Iterable[Label],
    method: Method,
    options: Options,
    on_progress: Progress = no_progress,
) -> None:
    """Searches and writes go on meanwhile. An earlier model of this name is replaced only if all goes well."""
    check_name(name, "A topic model's name")
    if "/" in name or not name.strip("."):
        raise InputError(f"A topic model's name is part of a URL, so it can't hold `/` or be only dots: {quoted(name)}")
    speeches = speeches_of(shelf.engine().scopes)
    labels = to_labels(given, speeches)
    trained = model.train(speeches, labels, method, options, on_progress)
    row = store.to_row(name, trained, options)
    with database.write() as connection:
        store.write(connection, row, labels, trained.learned.quotations)
    forget_old_scores(database)


def delete(database: Database, name: str) -> None:
    with database.write() as connection:
        store.remove(connection, name)
    forget_old_scores(database)
