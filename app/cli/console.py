"""Messages and progress, which go to standard error."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")

# A file name or transcript must not be able to send escape sequences to the terminal.
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def allow_any_text() -> None:
    """Whatever the locale, a file or pipe gets UTF-8, and a terminal as much as it can show."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        if sys.stdout.isatty():
            sys.stdout.reconfigure(errors="replace")
        else:
            sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)


def plain(text: str) -> str:
    return CONTROL.sub(" ", text)


def say(message: str) -> None:
    print(plain(message), file=sys.stderr)


def fail(message: str) -> None:
    say(f"Error: {message}")


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the steps done and their total. Only a terminal gets the bar."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def tracked(items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
    with progress(description) as report:
        report(0, total)
        for done, item in enumerate(items, 1):
            yield item
            report(done, total)
