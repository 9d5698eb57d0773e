import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from webgame.rules.errors import InputError
from webgame.settings import Settings, setting_warnings


@pytest.fixture
def load(tmp_path):
    def load(**settings):
        settings = {"DATA_DIR": str(tmp_path / "data"), **settings}
        return Settings.load({f"WEBGAME_{name}": value for name, value in settings.items()})

    return load


def test_keys_are_made_once_and_kept_private_even_by_servers_that_start_together(load):
    with ThreadPoolExecutor(8) as pool:
        (settings,) = set(pool.map(lambda _: load(), range(8)))
    assert settings == load()
    assert settings.secret_key.encode() != settings.dice_key
    assert settings.secret_key not in repr(settings)
    assert [path.name for path in settings.data_dir.iterdir()] == ["keys.json"]
    if os.name == "posix":
        assert (settings.data_dir / "keys.json").stat().st_mode & 0o777 == 0o600


def test_keys_are_made_where_there_are_no_hard_links(load, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    assert load() == load()


def test_a_signing_key_from_the_environment_retires_the_files_and_keeps_the_dice(load):
    kept = {"version": 1, "secret_key": "s", "dice_key": "d", "old_secret_keys": ["o"]}
    (load().data_dir / "keys.json").write_text(json.dumps(kept), "utf-8-sig")
    assert load(OLD_SECRET_KEYS=" a, b,").old_secret_keys == ("a", "b", "o")
    changed = load(SECRET_KEY="new")
    assert (changed.secret_key, changed.old_secret_keys, changed.dice_key) == ("new", (), b"d")


def test_with_both_keys_given_nothing_is_written(load):
    assert not load(SECRET_KEY="s", DICE_KEY="d").data_dir.exists()


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b"\xff\x00\x01",
        b"[" * 100_000,
        b'{"version": 2, "secret_key": "s", "dice_key": "d"}',
        b'{"version": 1, "secret_key": "", "dice_key": "d"}',
        b'{"version": 1, "secret_key": "s", "dice_key": "\\ud800"}',
        b'{"version": 1, "secret_key": "s", "dice_key": "d", "old_secret_keys": "abc"}',
    ],
    ids=range(7),
)
def test_damaged_keys_stop_the_server_and_are_not_replaced(load, damage):
    path = load().data_dir / "keys.json"
    path.write_bytes(damage)
    with pytest.raises(InputError, match="is damaged"):
        load()
    assert path.read_bytes() == damage


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PUBLIC_URL", "example.org"),
        ("PUBLIC_URL", "https://example.org/?a"),
        ("PUBLIC_URL", "https://example.org//dice"),
        ("EMBEDDERS", "https://a.example; script-src *"),
        ("PROXIES", "yes"),
        ("PROXIES", "127.0.0.1"),
        ("RATE_LIMIT", "100/minute"),
        ("DISCORD", "maybe"),
        ("SECRET_KEY", "new,old"),
    ],
)
def test_a_bad_value_names_its_setting(load, name, value):
    with pytest.raises(InputError, match=f"WEBGAME_{name}"):
        load(**{name: value})


def test_values_are_read_as_people_write_them(load):
    settings = load(
        PUBLIC_URL=" https://example.org/dice/ ",
        EMBEDDERS="https://A.example/, https://*.b.example",
        RATE_LIMIT="OFF",
        PROXIES="1\r",
    )
    assert settings.public_url == "https://example.org/dice"
    assert settings.embedders == ("https://a.example", "https://*.b.example")
    assert (settings.rate_limit, settings.proxies) == (False, 1)
    assert (load().rate_limit, load().proxies) == (True, 0)


def test_a_misspelt_name_and_a_short_key_are_doubted():
    environ = {"WEBGAME_PUBLC_URL": "", "WEBGAME_DICE_KEY": "dice", "WEBGAME_PROXIES": "1", "A": ""}
    assert list(setting_warnings(environ)) == [
        "WEBGAME_PUBLC_URL is not a setting. Did you mean WEBGAME_PUBLIC_URL?",
        "WEBGAME_DICE_KEY could be guessed: use 24 random characters or more.",
    ]
