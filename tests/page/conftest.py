from contextlib import ExitStack

import pytest

from tests.page import driving


@pytest.fixture(scope="package")
def browser():
    pytest.importorskip("playwright", reason="Playwright is not installed")
    if not driving.CHROMIUM:
        pytest.skip("there is no chromium on PATH")
    with driving.chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def archive(browser, tmp_path_factory):
    """The sample, served. Tests leave it as they found it."""
    with driving.serving(tmp_path_factory.mktemp("page") / "index.db") as client:
        driving.add_sample(client, with_media={"ice-road-interview", "morning-bulletin"})
        yield client


@pytest.fixture(scope="package")
def scratch(browser, tmp_path_factory):
    with driving.serving(tmp_path_factory.mktemp("scratch") / "index.db") as client:
        yield client


@pytest.fixture
def empty(scratch):
    """One server, emptied for each test, since a start takes seconds."""
    driving.remove_all(scratch)
    return scratch


@pytest.fixture
def visit(browser):
    """Opens a page. A script's error, a breach of the content policy or a request to another host fails the test."""
    faults = []

    def open_page(client, url="/", **options):
        base = str(client.base_url)
        page = contexts.enter_context(browser.new_context(base_url=base, **options)).new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(base) or faults.append(request.url))
        page.goto(url)
        return page

    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    with ExitStack() as contexts:
        yield open_page
    assert faults == []
