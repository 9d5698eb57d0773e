"""Where adventures and runs are kept: the data folder, the session, and an uploaded file."""

from flask import request, session

from webgame.adventures.library import Library
from webgame.adventures.run import Run
from webgame.adventures.saves import MAX_BYTES, BadSave, Save
from webgame.rules.errors import InputError
from webgame.web.context import settings


def library() -> Library:
    return Library(settings().data_dir / "adventures")


def keep(slug: str, run: Run | None) -> None:
    """With no run the session still names its adventure, so that an embed forgets the old one."""
    session.update(adventure=slug, run=run and run.dump())


def kept_run(slug: str) -> Run | None:
    """All embedded adventures share one signing area, so a session says whose it is."""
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
