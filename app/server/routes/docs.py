"""/docs: Swagger UI, from files on this host and with no inline script."""

from importlib.resources import files
from typing import Any, Literal

from fastapi import APIRouter, FastAPI, Response
from fastapi.responses import FileResponse, HTMLResponse

from saidwhen.app.server.paths import is_public

router = APIRouter(include_in_schema=False)

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>saidwhen API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
<div id="api"></div>
<script src="docs/swagger-ui-bundle.js"></script>
<script src="docs/start.js"></script>
</html>
"""
START = 'SwaggerUIBundle({url: "openapi.json", dom_id: "#api", deepLinking: true, validatorUrl: null});\n'
SCHEMES = {
    "bearer": {"type": "http", "scheme": "bearer"},
    "header": {"type": "apiKey", "in": "header", "name": "X-API-Key"},
}


@router.get("/docs")
async def api_page() -> HTMLResponse:
    return HTMLResponse(PAGE)


@router.get("/docs/{name}")
def api_page_file(name: Literal["start.js", "swagger-ui.css", "swagger-ui-bundle.js"]) -> Response:
    if name == "start.js":
        return Response(START, media_type="text/javascript")
    return FileResponse(str(files("fastapi_offline") / "static" / name))


def describe_keys(app: FastAPI, required: bool) -> None:
    """Add the keys to the OpenAPI description. A middleware checks them, so no route declares them."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        description = generate()
        description["components"]["securitySchemes"] = SCHEMES
        description["security"] = [{name: []} for name in SCHEMES] + ([] if required else [{}])
        for path in filter(is_public, description["paths"]):
            for operation in description["paths"][path].values():
                operation["security"] = []
        return description

    app.openapi = openapi  # type: ignore[method-assign]
