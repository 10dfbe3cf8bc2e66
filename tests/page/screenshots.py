"""Makes the pictures in docs/images from the sample: `python -m tests.page.screenshots`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.page import driving, sample

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def main():
    with TemporaryDirectory() as folder, driving.serving(Path(folder, "a.db")) as client, driving.chromium() as browser:
        driving.add_sample(client, with_media=sample.RECORDINGS)
        size = {"width": 1200, "height": 860}
        page = browser.new_page(base_url=str(client.base_url), viewport=size, device_scale_factor=1.5)

        page.goto(f"/?q={sample.NAME}")
        hit = page.locator(".hit").nth(1)
        hit.locator(".speech").click()
        hit.locator(".why").click()
        page.wait_for_selector(".network svg")
        page.mouse.move(0, 0)
        page.screenshot(path=IMAGES / "search.png", animations="disabled")

        page.set_viewport_size(size | {"height": 600})
        page.emulate_media(color_scheme="dark")
        page.goto("/?view=recording&id=ice-road-interview")
        page.wait_for_selector(".transcript")
        page.screenshot(path=IMAGES / "transcript.png")


if __name__ == "__main__":
    main()
