"""Noticing that folders have changed. Polling works on every file system, network drives too."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

from saidwhen.app.archive.origins import state_of
from saidwhen.indexer.files.finding import Found

POLL_SECONDS = 1.0
# A large folder is looked at less often, so that looking takes a small share of a core.
REST_FOR_EACH_SECOND = 5
# A file that grows for an hour must not hold up the rest.
MOST_RESTLESS_POLLS = 30


def changes(look: Callable[[], Found], first: Found, must_retry: Callable[[], bool]) -> Iterator[Found]:
    """`first`, and then for ever what `look` finds once it has changed and come to rest, as a finished copy has."""
    done = previous = _state(first)
    yield first
    restless, pause = 0, POLL_SECONDS
    while True:
        time.sleep(pause)
        began = time.monotonic()
        state = _state(found := look())
        pause = max(POLL_SECONDS, REST_FOR_EACH_SECOND * (time.monotonic() - began))
        restless = 0 if state == previous else restless + 1
        previous = state
        if (state != done or must_retry()) and restless % MOST_RESTLESS_POLLS == 0:
            done = state
            yield found


def _state(found: Found) -> object:
    paths = [it.content for group in found.groups for it in group if isinstance(it.content, Path)]
    states = {path: state_of(path) for path in (*paths, *found.media, *found.media_among_transcripts)}
    return states, found.skipped, list(map(str, found.failures))
