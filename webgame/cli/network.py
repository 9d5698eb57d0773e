"""The port that the server listens on, and the addresses by which others reach it."""

import errno
import socket
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from ipaddress import IPv4Address

import ifaddr

from webgame.rules.errors import InputError, quoted

# Containers, virtual machines and VPNs: seldom the network that the phones are on.
_VIRTUAL = ("br-", "bridge", "docker", "lx", "tailscale", "tun", "utun", "v", "wg", "zt")


class CannotListen(InputError):
    pass


@contextmanager
def reserve(host: str, port: int) -> Iterator[tuple[str, int]]:
    """The address and port for Granian to bind, once they are known to be free."""
    with _listen(host, port) as probe:
        family, address = probe.family, probe.getsockname()
    with socket.socket(family) as holder:
        if sys.platform == "linux":
            # Granian binds with SO_REUSEPORT, so two servers would share the port in silence.
            # This socket lets the workers bind, but fails another's probe even before they have.
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            holder.bind(address)
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)
        yield address[:2]


def _listen(host: str, port: int) -> socket.socket:
    advice = "Use --host 127.0.0.1 for this machine alone, or --host 0.0.0.0 for its network."
    name = host.strip().strip("[]")
    family = socket.AF_INET6 if name.count(":") > 1 else socket.AF_INET
    if not name or "/" in name or name.count(":") == 1:
        raise CannotListen(
            f"--host takes a bare address, not {quoted(host)}: the port goes in --port. {advice}"
        )
    try:
        both = name == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((name, port), family=family, dualstack_ipv6=both)
    except (OSError, TypeError, ValueError) as error:
        problems = {
            errno.EADDRINUSE: f"Port {port} is in use, perhaps by another `webgame serve`. "
            "Stop that, or choose another with --port.",
            errno.EACCES: f"This user may not listen on port {port}. Try --port 8000.",
        }
        unknown = f"{quoted(host)} is not an address of this machine. {advice}"
        raise CannotListen(problems.get(getattr(error, "errno", 0), unknown)) from None


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def likeliest_first(interfaces: Iterable[tuple[str, IPv4Address]]) -> list[str]:
    """The addresses that a phone might reach, a home network's first."""
    ranked = sorted(
        (name.startswith(_VIRTUAL), not address.is_private, address.packed[0] != 192, str(address))
        for name, address in interfaces
        if not (address.is_loopback or address.is_link_local)
    )
    return [address for *_, address in ranked]


def interfaces() -> Iterator[tuple[str, IPv4Address]]:
    """This machine's IPv4 addresses, by interface. No packet is sent to find them."""
    with suppress(OSError):
        for adapter in ifaddr.get_adapters():
            yield from ((adapter.nice_name, IPv4Address(ip.ip)) for ip in adapter.ips if ip.is_IPv4)
