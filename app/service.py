"""The HTTP service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI

from app.archive import Archive
from app.routes import admin, errors, index, lexicon, media, page, recordings, search, topics, transcripts
from app.routes.body_limit import BodyLimit
from app.settings import Settings


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.archive = Archive(settings)
        yield
        app.state.archive.close()

    app = FastAPI(
        title="saidwhen",
        summary="Find where a word or phrase was spoken, even when every transcript misspells it.",
        version=version("saidwhen"),
        lifespan=lifespan,
        responses=errors.RESPONSES,
    )
    for resource in (index, search, recordings, transcripts, lexicon, media, topics, admin, page):
        app.include_router(resource.router)
    errors.explain_errors(app)
    app.add_middleware(BodyLimit, limit=settings.max_body_bytes)
    return app
