"""saidwhen serve"""

from typing import Annotated

import typer

from saidwhen.app.cli.common import Db, Model, Ray, open_archive


def serve(
    db: Db = None,
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs a key.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Processes that answer requests.")] = 1,
    model: Model = None,
    ray: Ray = None,
) -> None:
    """Serve the search page and the HTTP API, which is described at /docs."""
    from saidwhen.app.jobs.cluster import Cluster
    from saidwhen.app.server import serving
    from saidwhen.app.settings import load_settings

    settings = load_settings(db=db, model=model, ray=ray)
    with serving.listen(host, port, settings) as listener:
        with open_archive(db, True, model) as archive:  # once for all workers, and with progress
            archive.check_model()
        if ray is not None:  # a wrong address is told here, and not by each server as it fails to start
            Cluster(ray, outlive=True).close()
        serving.serve(listener, settings, workers)
