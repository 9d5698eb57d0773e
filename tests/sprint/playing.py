"""Playing a sprint by what its pages show."""

from tests.site import View
from webgame import odds


def start(client, form="timed", url="/sprint", htmx=True):
    """Starts from a page with a plain form, and then plays as `htmx` says."""
    view = View.visit(client, url, htmx=False).press(form)
    view.htmx = htmx
    return view


def puzzle(view):
    dice = tuple(int(tile["aria-label"]) for tile in view.soup.select(".tiles button"))
    return dice, int(view.words(".ladder .here"))


def answer(view):
    dice, target = puzzle(view)
    return odds.solve(dice, target=target)


def solve(view, times=1):
    for _ in range(times):
        view = view.press("=", typed=answer(view))
    return view


def skip(view, times=1):
    for _ in range(times):
        view = view.press("giveup")
    return view


def stop(client):
    return View.visit(client, "/sprint", htmx=False).press("Stop this sprint")


def score(view):
    return int(view.words("#score"))


def seconds_left(view):
    return int(view.soup.select_one("#clock")["data-left"]) / 1000


def finish(view):
    """How the sprint ended, or None if it has not."""
    found = view.soup.select_one("[data-finish]")
    return found and found["data-finish"]


def link(view):
    return "/sprint/" + view.words("#link").rpartition("/")[2]


def cookie(client):
    return client.get_cookie("webgame.sprint", path="/sprint").value
