"""saidwhen serve"""

from typing import Annotated

import typer

from saidwhen.app.cli.common import Db, Model, open_database


def serve(
    db: Db = None,
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs a key.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Processes that answer requests.")] = 1,
    model: Model = None,
) -> None:
    """Serve the search page and the HTTP API, whose reference is at /docs."""
    from saidwhen.app import serving
    from saidwhen.app.selection_settings import chosen_classifier, chosen_thresholds
    from saidwhen.app.settings import load_settings
    from saidwhen.search.ranking import load_ranker

    settings = load_settings(db=db, model=model)
    # A fault in one of these would otherwise fail every request.
    load_ranker(settings.model)
    chosen_classifier(settings.model)
    chosen_thresholds()
    with serving.listen(host, port, settings) as listener:
        open_database(db, create=True).close()
        serving.serve(listener, settings, workers)
