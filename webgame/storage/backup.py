"""Saves a server's data to a backup, and restores it."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from webgame.rules.errors import InputError, quoted
from webgame.rules.words import listed
from webgame.storage import archive, file_names, key_check, snapshot
from webgame.storage.database import Database
from webgame.storage.errors import Unavailable
from webgame.storage.keys import KEYS_FILE, Keys, given_keys, keys_in_use, refuse_if_lost
from webgame.storage.location import (
    ADVENTURE_FILE,
    ADVENTURES_FOLDER,
    DATABASE_FILE,
    SAME_SETTINGS,
    data_dir,
    database_of,
    database_url,
    in_use,
)
from webgame.storage.private_files import private_file


class BackupRefused(InputError):
    """A backup or restore that would lose data or use the wrong data."""


@dataclass(frozen=True)
class BackupSummary:
    """What was saved or restored, with any warnings."""

    groups: int
    members: int
    packs: int
    adventures: int
    warnings: list[str]

    @staticmethod
    def of(rows: Mapping[str, int], adventures: int, warnings: list[str]) -> "BackupSummary":
        groups, members, packs = (rows.get(name, 0) for name in ("groups", "members", "packs"))
        return BackupSummary(groups, members, packs, adventures, warnings)


def save(environ: Mapping[str, str], path: Path, *, replace: bool) -> BackupSummary:
    """Writes a backup. It changes nothing on the server, which may be running."""
    folder = data_dir(environ)
    refuse_if_lost(environ)
    warnings = list(_check_folder(environ, folder))
    # Making keys here would turn a wrong folder into a backup that looks good and holds nothing.
    if not (keys := keys_in_use(environ, make=False)):
        raise BackupRefused(f"No server has kept its keys in {folder}. {SAME_SETTINGS}")
    if path.is_dir() or not path.parent.is_dir():
        raise BackupRefused(f"Name a file in a folder that exists, such as backup.zip, not {path}.")
    if path.exists() and not replace:
        raise BackupRefused(
            f"{path} exists. Choose another name, or add --replace to overwrite it."
        )
    adventures, left_out = _adventures(folder / ADVENTURES_FOLDER)
    warnings += left_out
    location = database_of(environ)
    with ExitStack() as stack:
        if not in_use(location):
            location = Path(stack.enter_context(TemporaryDirectory())) / DATABASE_FILE
        database = stack.enter_context(closing(Database(location)))
        if database_url(environ):
            _check_database(database)
        if not key_check.fits(database, keys.dice_key.encode()):
            raise BackupRefused(f"No backup was written. {key_check.WRONG_KEY}")
        file = stack.enter_context(private_file(path, replace=replace))
        rows = snapshot.dump(database, stack.enter_context(archive.writing(file, keys, adventures)))
    return BackupSummary.of(rows, len(adventures), warnings)


def restore(environ: Mapping[str, str], path: Path, *, replace: bool) -> BackupSummary:
    """Restores a backup. Its files take their places only once the database has loaded."""
    folder = data_dir(environ)
    location = database_of(environ)
    with ExitStack() as stack:
        backup = stack.enter_context(archive.reading(path))
        warnings = list(_check_environment(given_keys(environ), backup.keys))
        database = stack.enter_context(closing(Database(location)))
        stack.enter_context(_removing_new_paths_on_error(folder, database))

        local = file_names.local(backup.adventures)
        warnings += [
            f"The name {quoted(name, 255)} cannot exist on this system, so that adventure is now "
            f"{quoted(other, 255)}. Its address may have changed."
            for name, other in local.items()
            if other != name
        ]
        files = {
            Path(ADVENTURES_FOLDER, local[name]): data for name, data in backup.adventures.items()
        }
        files[Path(KEYS_FILE)] = backup.keys.dump()
        files = {name: data for name, data in files.items() if not _holds(folder / name, data)}
        if not replace:
            taken = [name.as_posix() for name in files if (folder / name).exists()]
            if in_use(location) and (held := snapshot.holdings(database)):
                taken.append(f"the {listed(held)} in the database")
            if taken:
                raise BackupRefused(
                    f"Nothing was changed, as this would overwrite {listed(taken)} "
                    f"(in the server at {folder}). Add --replace to do that."
                )

        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name, data in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            file = stack.enter_context(private_file(folder / name, replace=True))
            file.write(data)
            file.flush()  # A full disk must show before the database changes.
        rows = snapshot.load(database, backup.snapshot, replace=replace)
    # Only now, as nothing may fail between the load and the keys taking their place.
    with closing(database), suppress(Unavailable):
        if not key_check.fits(database, backup.keys.dice_key.encode()):
            warnings.append(f"This backup was made after a key was lost. {key_check.WRONG_KEY}")
    # Linux can mount a disk that ignores case, where one file has now replaced another.
    warnings += [
        f"This disk takes {quoted(name, 255)} for another adventure's name, so it was not "
        "restored. Unzip the backup, and copy that file in under a new name."
        for name, data in backup.adventures.items()
        if not _holds(folder / ADVENTURES_FOLDER / local[name], data)
    ]
    return BackupSummary.of(rows, len(backup.adventures), warnings)


def _check_folder(environ: Mapping[str, str], folder: Path) -> Iterator[str]:
    """Refuses or warns of a wrong folder, which keys in the environment would otherwise hide."""
    given = given_keys(environ)
    needs_keys = not (given.secret_key and given.dice_key)
    if folder.is_dir():
        held = (folder / name for name in (KEYS_FILE, DATABASE_FILE, ADVENTURES_FOLDER))
        if not (database_url(environ) or any(path.exists() for path in held)):
            yield f"{folder} holds no groups, packs or adventures. Is it the server's data folder?"
        return
    cause = f"The data folder {folder} {'is not a folder' if folder.exists() else 'does not exist'}"
    if needs_keys:
        raise BackupRefused(f"{cause}. No server has kept its keys there. {SAME_SETTINGS}")
    if folder != data_dir({}) or not database_url(environ):
        raise BackupRefused(
            f"{cause}. {SAME_SETTINGS} If it has never needed one, make the folder."
        )
    # A server whose keys and database are elsewhere never makes its default folder.
    yield f"{cause}, so no adventures were saved. If there are some, give their --data-dir."


def _check_database(database: Database) -> None:
    """Refuses a missing SQLite file, as connecting to it would make an empty one."""
    if database.file and not database.file.exists():
        raise BackupRefused(f"The database {database.file} does not exist. {SAME_SETTINGS}")


@contextmanager
def _removing_new_paths_on_error(folder: Path, database: Database) -> Iterator[None]:
    """Removes the empty folders and database that a failed restore has made."""
    file = database.file
    needed = filter(None, (file, folder / ADVENTURES_FOLDER))
    new = {path for end in needed for path in (end, *end.parents) if not path.exists()}
    try:
        yield
    except BaseException:
        with suppress(Unavailable):
            if file in new and file.exists() and not snapshot.holdings(database):
                database.close()
                file.unlink()
        for path in sorted(new, reverse=True):
            with suppress(OSError):
                path.rmdir()
        raise


def _adventures(folder: Path) -> tuple[dict[str, bytes], list[str]]:
    """A folder's files, and a warning for each left out: an odd one must not stop a backup."""
    files: dict[str, bytes] = {}
    left_out = []
    for path in sorted(folder.iterdir(), key=_adventures_first) if folder.is_dir() else []:
        if path.name.startswith("."):
            continue
        if not path.is_file():
            reason = "it is not a file"
        elif path.stat().st_size > archive.MAX_PART_BYTES:
            reason = f"it is over {archive.MAX_PART_BYTES:,} bytes"
        elif len(files) == archive.MAX_ADVENTURES:
            reason = f"a backup holds {archive.MAX_ADVENTURES:,} adventures at most"
        else:
            files[path.name] = path.read_bytes()
            continue
        left_out.append(f"{path} was left out, as {reason}.")
    return files, left_out


def _adventures_first(path: Path) -> tuple[bool, Path]:
    """Sorts adventures first, so that other files cannot crowd them out."""
    return not ADVENTURE_FILE.fullmatch(path.name), path


def _holds(path: Path, data: bytes) -> bool:
    if not path.is_file():
        return False
    kept = path.read_bytes()
    return kept == data or (path.name == KEYS_FILE and Keys.parse(kept) == Keys.parse(data))


def _check_environment(given: Keys, restored: Keys) -> Iterator[str]:
    """Refuses or warns of keys in the environment that would override the restored ones."""
    if given.dice_key not in ("", restored.dice_key):
        raise BackupRefused(
            "WEBGAME_DICE_KEY is not the backup's, so its invitations, private links and daily "
            "dice would not work. Unset it, here and for the server, and restore again."
        )
    if given.secret_key and restored.secret_key not in (given.secret_key, *given.old_secret_keys):
        yield (
            "WEBGAME_SECRET_KEY is not the backup's, so games in progress will end and members "
            f"will need their private links. Unset it, or add the secret_key in {KEYS_FILE} to "
            "WEBGAME_OLD_SECRET_KEYS."
        )
