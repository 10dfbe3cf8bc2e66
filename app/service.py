"""The HTTP service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, nullcontext
from importlib.metadata import version

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI
from fastapi.middleware import Middleware

from saidwhen.app.archive import Archive
from saidwhen.app.guards.browsers import SameOriginOnly
from saidwhen.app.guards.keys import Keys, RequireKey
from saidwhen.app.guards.limits import BodyLimit, WorkLimit
from saidwhen.app.monitoring.metrics import Metrics
from saidwhen.app.monitoring.requests import Observe
from saidwhen.app.routes import (
    admin,
    errors,
    index,
    lexicon,
    media,
    page,
    recordings,
    reference,
    search,
    session,
    topics,
    transcripts,
)
from saidwhen.app.settings import Settings
from saidwhen.app.warming import warming_up

# For the routes that the limits on reads and writes don't count.
SPARE_THREADS = 16


def create_app(settings: Settings, warm: bool = False) -> FastAPI:
    """With `warm`, it is not healthy until it has loaded and compiled what the first requests would wait for."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = settings.max_reads + settings.max_writes + SPARE_THREADS
        with (
            closing(Archive(settings)) as app.state.archive,
            warming_up(app.state.archive) if warm else nullcontext(lambda: False) as app.state.is_warming,
        ):
            yield

    keys, metrics = Keys(settings), Metrics()
    app = FastAPI(
        title="saidwhen",
        summary="Find where a word or phrase was spoken, even when every transcript misspells it.",
        version=version("saidwhen"),
        lifespan=lifespan,
        responses=errors.RESPONSES,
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
    app.state.keys, app.state.metrics = keys, metrics
    for resource in (index, search, recordings, transcripts, lexicon, media, topics, admin, session, reference, page):
        app.include_router(resource.router)
    errors.explain_errors(app)
    reference.describe_keys(app, keys.required)
    return app
