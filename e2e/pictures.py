"""Takes the README's screenshot, the link previews and the icons: `python -m e2e.pictures`."""

from base64 import b64encode
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from e2e.browser import launch_options, take
from tests.server import ROOT, serving
from webgame.rules.games import GAMES

# Each game's options, and the typed rolls and taps that lead to a telling position.
SCENES = {
    "23": ("target=23", "3641 ~a ~a* a*b ~b+"),
    "lockpick": ("tolerance=50", "44 a4 d4 52"),
    "combat": (
        "weapon=Chainsaw:RBBB&opponent=Road raiders:B1B2B4R5B6&hp=4&strikes=choose",
        "w0_roll 3136 xB1B6 5331",
    ),
    "mutantor": ("mutations=3,4&lasts=triple&target=45", "661 562 532"),
}
ROW = "".join(
    f'<img src="data:image/png;base64,{{{game}}}" width="340">' for game in range(len(SCENES))
)
ICONS = {"apple-touch-icon.png": 180, "icon-192.png": 192, "icon-512.png": 512}


def draw_icons(browser):
    """The home screen's icons. The die stays inside the central 80% that every mask keeps."""
    die = (ROOT / "static/img/icon.svg").read_text("utf-8")
    style = "body{margin:0;background:#f3ede0}svg{display:block;width:74vw;padding:13vw}"
    for name, size in ICONS.items():
        page = browser.new_page(viewport={"width": size, "height": size})
        page.set_content(f"<style>{style}</style>{die}")
        page.screenshot(path=ROOT / "static/img" / name)


def main():
    with TemporaryDirectory() as data, serving(data) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(**launch_options())
        draw_icons(browser)
        page = browser.new_page(
            viewport={"width": 376, "height": 700}, device_scale_factor=2, reduced_motion="reduce"
        )
        panels = []
        for game, (query, steps) in SCENES.items():
            page.goto(f"{server.url}/play/{game}?{query}&roller=own")
            for step in steps.split():
                take(page, step.replace("_", " "))
            page.goto(f"{server.url}/play/{game}?{query}")
            page.wait_for_selector(".meter.cold", state="detached")
            page.evaluate("document.activeElement.blur()")
            panels.append(b64encode(page.locator("[data-game]").screenshot()).decode())

        page = browser.new_page(viewport={"width": 1440, "height": 552})
        style = "body{margin:0;display:flex;gap:16px;padding:16px;background:#f3ede0}"
        page.set_content(f"<style>{style}img{{border-radius:16px}}</style>{ROW.format(*panels)}")
        page.screenshot(path=ROOT / "docs/screenshot.png", full_page=True)

        page = browser.new_page(viewport={"width": 330, "height": 600}, device_scale_factor=2)
        for game in SCENES:
            page.goto(f"{server.url}/rules/{game}")
            page.locator(".table").screenshot(
                path=ROOT / f"static/games/{GAMES[game].folder}/card.png"
            )


if __name__ == "__main__":
    main()
