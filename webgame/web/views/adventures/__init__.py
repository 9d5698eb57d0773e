"""`/adventures`, and each adventure both as a page and for an iframe."""

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.adventures.saves import BadSave, Save
from webgame.rules.errors import InputError, quoted
from webgame.web.context import is_htmx
from webgame.web.middleware.sessions import keep_sessions
from webgame.web.views.adventures.forecasts import forecast_asked
from webgame.web.views.adventures.markdown import markdown
from webgame.web.views.adventures.storage import kept_run, library, uploaded_save
from webgame.web.views.adventures.view import AdventureView

blueprint = Blueprint("adventures", __name__)
blueprint.add_app_template_filter(markdown)
keep_sessions("adventures", depth=2)


@blueprint.route("/adventures", methods=["GET", "POST"])
def index() -> BaseResponse:
    notice = ""
    if request.method == "POST":
        try:
            # The browser sends the file again, to the address that has that adventure's cookie.
            return redirect(url_for(".play", slug=_home_of(uploaded_save())), 307)
        except InputError as error:
            notice = str(error)
    page = render_template("adventures/index.html", entries=library().entries(), notice=notice)
    return Response(page, 422 if notice else 200)


@blueprint.route("/adventures/<slug>", methods=["GET", "POST"])
@blueprint.route("/embed/adventures/<slug>", methods=["GET", "POST"], endpoint="embed")
def play(slug: str) -> BaseResponse:
    entry = library().find(slug)
    if not (entry and entry.adventure):
        run = kept_run(slug)
        if not (entry or run):
            abort(404, f"There is no adventure {quoted(slug)} here.")
        name = "adventures/closed_stage.html" if is_htmx() else "adventures/closed.html"
        page = render_template(name, slug=slug, entry=entry, run=run)
        return Response(page, 409, {"HX-Retarget": "#stage"})
    stage = AdventureView(slug, entry.adventure)
    if request.method == "POST":
        stage.act()
    return stage.reply()


@blueprint.route("/adventures/<slug>/save", methods=["GET", "POST"])
@blueprint.post("/embed/adventures/<slug>/save", endpoint="embed_save")
def save(slug: str) -> Response:
    """Needs only the session, so it works even while the adventure's file is broken or gone."""
    entry, run = library().find(slug), kept_run(slug)
    if not run:
        abort(404, "There is no run of this adventure to save.")
    title = entry.adventure.title if entry and entry.adventure else ""
    response = Response(Save(slug, title, run).write(), mimetype="application/json")
    name = f"{slug}-scene-{run.scenes}.json"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


@blueprint.get("/meter/choice/<token>")
def forecast(token: str) -> str:
    """The odds of a choice that were cold when its scene was sent."""
    found = forecast_asked(token)
    return render_template("adventures/forecast.html", forecast=found, retrying=True)


def _home_of(save: Save) -> str:
    homes = [e.slug for e in library().entries() if e.adventure and save.is_of(e.slug, e.adventure)]
    if not homes:
        raise BadSave(f"This save is of {quoted(save.name)}, which this server does not have.")
    return save.adventure if save.adventure in homes else homes[0]
