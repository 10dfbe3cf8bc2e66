"""saidwhen serve"""

from typing import Annotated

import typer

from app.cli.common import Db, open_database


def serve(
    db: Db = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
) -> None:
    """Serve the HTTP API. Its reference is at /docs."""
    import uvicorn

    from app.service import create_app
    from app.settings import load_settings

    open_database(db, create=True).close()
    uvicorn.run(create_app(load_settings(db=db)), host=host, port=port)
