import re
from pathlib import Path

import pytest

from saidwhen.app.settings import PREFIX, Settings
from tests.page import driving
from tests.service.test_access import operations

DOCS = Path(__file__).parents[2] / "docs"


def test_every_setting_is_documented_and_no_other():
    rows = re.findall(rf"^\| `{PREFIX}(\w+)` \|", (DOCS / "settings.md").read_text(), re.MULTILINE)
    assert sorted(map(str.lower, rows)) == sorted(Settings.model_fields)


def test_every_route_is_documented_and_no_other(client):
    documented = set(re.findall(r"^\| `([A-Z]+) (/\S*)` \|", (DOCS / "api.md").read_text(), re.MULTILINE))
    assert documented == {(method, path) for method, path in operations(client.app) if method != "HEAD"}


@pytest.mark.slow
def test_the_api_page_works_under_the_policy_and_loads_nothing_from_elsewhere(db):
    pytest.importorskip("playwright", reason="Playwright is not installed")
    if not driving.CHROMIUM:
        pytest.skip("there is no chromium on PATH")
    with driving.serving(db) as client, driving.chromium() as browser:
        page, base, faults = browser.new_page(), str(client.base_url).rstrip("/"), []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(base) or faults.append(request.url))
        page.goto(f"{base}/docs")
        page.locator('.opblock-summary-path[data-path="/health"]').click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        assert '"ok"' in page.locator(".live-responses-table .highlight-code").inner_text()
    assert faults == []
