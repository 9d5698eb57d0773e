"""Where adventures and runs are kept: the data folder, the session, and an uploaded file."""

from flask import request, session

from webgame.adventures.library import AdventureFile, Library
from webgame.adventures.run import Run
from webgame.adventures.saves import MAX_BYTES, BadSave, Save
from webgame.rules.errors import InputError
from webgame.storage.location import ADVENTURES_FOLDER
from webgame.web.context import settings
from webgame.web.middleware.sessions import replace_session


def library() -> Library:
    return Library(settings().data_dir / ADVENTURES_FOLDER)


def find_adventure(slug: str) -> AdventureFile | None:
    """The adventure at an address."""
    return library().find(slug)


def save_run(slug: str, run: Run | None, best: int) -> None:
    """Puts a run, or none, in the session. That is never empty, so an embed forgets the old run."""
    kept = {"adventure": slug, "run": run and run.dump()}
    replace_session({**kept, "best": best} if best else kept)


def load_best(slug: str) -> int:
    return int(session.get("best", 0)) if session.get("adventure") == slug else 0


def load_run(slug: str) -> Run | None:
    """The session's run, if it is of this adventure: all embedded ones share one area."""
    if session.get("adventure") != slug or not session.get("run"):
        return None
    try:
        return Run.load(session["run"])
    except InputError:
        return None


def uploaded_save() -> Save:
    file = request.files.get("save")
    if not file:
        raise BadSave("Choose a saved run's file first.")
    return Save.read(file.read(MAX_BYTES + 1))
