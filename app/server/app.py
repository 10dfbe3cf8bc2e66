"""The HTTP service."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from anyio.to_thread import current_default_thread_limiter
from fastapi import Depends, FastAPI
from fastapi.middleware import Middleware

from saidwhen.app.server import errors
from saidwhen.app.server.metrics import Metrics
from saidwhen.app.server.middleware.browsers import SameOriginOnly
from saidwhen.app.server.middleware.keys import Keys, RequireKey
from saidwhen.app.server.middleware.limits import BodyLimit, WorkLimit
from saidwhen.app.server.middleware.observing import Observe
from saidwhen.app.server.parameters import check_parameters
from saidwhen.app.server.routes import (
    admin,
    audio,
    clips,
    docs,
    index,
    jobs,
    lexicon,
    marks,
    media,
    page,
    recordings,
    search,
    session,
    topics,
    transcripts,
    unknown_words,
    watchlists,
)
from saidwhen.app.server.turns import Turns
from saidwhen.app.server.upkeep import Upkeep
from saidwhen.app.settings import Settings

RESOURCES = (
    *(index, audio, search, marks, watchlists, clips, unknown_words, recordings, transcripts, lexicon, media, topics),
    *(jobs, admin, session, docs, page),
)
# For the routes that the limits on reads and writes don't count.
SPARE_THREADS = 16
# A search gives up the GIL dozens of times. Beside a busy thread it would wait Python's usual 5 ms each time.
SWITCH_SECONDS = 0.0001
# A command hardly collects garbage. A service must, since that may hold large arrays.
GARBAGE_OBJECTS = 10_000


def create_app(settings: Settings, warm: bool = False) -> FastAPI:
    """With `warm`, it is not healthy until it has loaded and compiled what the first requests would wait for."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.set_threshold(GARBAGE_OBJECTS)
        current_default_thread_limiter().total_tokens = 2 * settings.max_reads + settings.max_writes + SPARE_THREADS
        with Upkeep(settings, warm) as app.state.upkeep:
            app.state.archive, app.state.queue = app.state.upkeep.archive, app.state.upkeep.queue
            yield

    keys, metrics, turns = Keys(settings), Metrics(), Turns()
    app = FastAPI(
        title="saidwhen",
        summary="Find where a word or phrase was spoken, even when every transcript misspells it.",
        version=version("saidwhen"),
        lifespan=lifespan,
        responses=errors.RESPONSES,
        dependencies=[Depends(check_parameters)],
        docs_url=None,
        redoc_url=None,
        middleware=[
            Middleware(Observe, metrics),
            Middleware(SameOriginOnly, any_host=keys.required),
            Middleware(RequireKey, keys),
            Middleware(WorkLimit, settings),
            Middleware(BodyLimit, settings),
        ],
    )
    app.state.keys, app.state.metrics, app.state.settings, app.state.turns = keys, metrics, settings, turns
    for resource in RESOURCES:
        app.include_router(resource.router)
    errors.explain_errors(app)
    docs.describe_keys(app, keys.required)
    return app
