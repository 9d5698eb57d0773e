import os
import re
import signal
import socket
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from ipaddress import IPv4Address

import pytest
import segno
from click.testing import CliRunner

from tests.hosting.manual import block, started
from webgame.cli import main, network

posix_only = pytest.mark.skipif(os.name != "posix", reason="It needs POSIX signals and limits.")


def serve(folder, *flags, **settings):
    command = [sys.executable, "-m", "webgame", "serve", "--port", "0", "--data-dir", folder]
    return started([*command, *flags], **settings)


def connect(server):
    port = re.match(r"Pips & Peril is at http://127\.0\.0\.1:(\d+)/\n", server.welcome)[1]
    return closing(HTTPConnection("127.0.0.1", int(port), timeout=20))


def status(connection, path="/healthz", **headers):
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as reply:
        reply.read()
        return reply.status


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("data")) as server:
        yield server


def test_by_default_only_this_machine_is_served_and_it_says_how_to_let_phones_in(server):
    with connect(server) as connection:
        assert status(connection) == 200
    assert "add --host 0.0.0.0" in server.welcome
    assert "█" not in server.welcome


def test_on_all_addresses_it_prints_one_for_phones_with_its_qr_code(tmp_path):
    flags = block("--host 0.0.0.0").split()[2:]
    with serve(tmp_path, *flags) as server, connect(server) as connection:
        assert status(connection) == 200
    if not (own := network.likeliest_first(network.interfaces())):
        assert "on no network" in server.welcome
        return
    with socket.socket() as probe:
        probe.bind((own[0], 0))  # Only an address of this machine can be bound.
    url = f"http://{own[0]}:{connection.port}/"
    assert f"Phones on the same network can use {url}\n" in server.welcome
    drawn = [line for line in server.welcome.splitlines() if "█" in line]
    dark = [[square not in "█" + half for square in line] for line in drawn for half in "▀▄"]
    assert dark == [list(map(bool, row)) for row in segno.make_qr(url).matrix_iter()][: len(dark)]
    assert len(dark) >= 28


def test_the_home_network_comes_before_vpns_and_containers():
    found = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "virbr0": "192.168.122.1",
        "eth0": "10.0.0.5",
        "eth1": "169.254.3.3",
        "wlan0": "192.168.1.20",
    }
    ranked = network.likeliest_first((name, IPv4Address(ip)) for name, ip in found.items())
    assert ranked == ["192.168.1.20", "10.0.0.5", "192.168.122.1", "172.17.0.1"]


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly_after_the_request_under_way(tmp_path, stop):
    with serve(tmp_path) as server, connect(server) as slow, connect(server) as quick:
        slow.request("GET", "/api/odds/lockpick")  # It must start the worker first.
        assert status(quick) == status(quick) == 200
        server.send_signal(stop)
        assert b"2461/3888" in slow.getresponse().read()
        # The worker shares this pipe, so its end also shows that no process was left behind.
        assert server.communicate(timeout=20) == ("", "")
        assert server.returncode == 0


@posix_only
def test_two_hundred_open_connections_are_all_served(server):
    with ExitStack() as stack:
        connections = [stack.enter_context(connect(server)) for _ in range(200)]
        assert {status(connection) for connection in connections} == {200}


def test_a_huge_body_is_refused_before_it_is_sent_and_so_are_huge_headers(server):
    with connect(server) as connection:
        connection.request("POST", "/play/23", headers={"Content-Length": str(2**20 + 1)})
        assert connection.getresponse().status == 413
    with connect(server) as connection:
        assert status(connection, Cookie="x" * 2**16) == 431


def test_a_doubtful_setting_gets_a_warning(tmp_path):
    with serve(tmp_path, PROXY="1") as server:
        assert "WEBGAME_PROXY is not a setting" in server.stderr.readline()


def refusal(*flags, **environ):
    result = CliRunner().invoke(main, ["serve", "--port", "0", *map(str, flags)], env=environ)
    assert result.exit_code == 2, result.output
    return result.stderr


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal("--port", port, "--data-dir", tmp_path)


@pytest.mark.parametrize("host", ["", "0.0.0.0:8000", "http://127.0.0.1", "é" * 300])
def test_a_bad_host_says_what_to_use(tmp_path, host):
    assert "Use --host 127.0.0.1" in refusal("--host", host, "--data-dir", tmp_path)


def test_a_data_folder_that_cannot_be_used_and_a_bad_setting_are_named(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be used" in refusal("--data-dir", tmp_path / "file")
    assert "WEBGAME_PROXIES" in refusal("--data-dir", tmp_path, WEBGAME_PROXIES="many")
