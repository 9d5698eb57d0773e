"""The socket that the server listens on, and the addresses by which others reach it."""

import errno
import socket
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from ipaddress import IPv4Address

from webgame.rules.errors import InputError, quoted

# Containers, virtual machines and VPNs: seldom the network that the phones are on.
_VIRTUAL = ("br-", "bridge", "docker", "lx", "tailscale", "tun", "utun", "v", "wg", "zt")


class CannotListen(InputError):
    pass


def listen(host: str, port: int) -> socket.socket:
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
    """Asks the system alone: no packet is sent, and no route to the internet is needed."""
    with suppress(OSError):
        if sys.platform == "win32":
            for address in socket.gethostbyname_ex(socket.gethostname())[2]:
                yield "", IPv4Address(address)
        else:
            from fcntl import ioctl

            get_address = 0x8915 if sys.platform == "linux" else 0xC0206921  # SIOCGIFADDR
            with socket.socket(type=socket.SOCK_DGRAM) as handle:
                for _, name in socket.if_nameindex():
                    with suppress(OSError):  # It has no IPv4 address.
                        reply = ioctl(handle, get_address, name.encode().ljust(40, b"\0"))
                        yield name, IPv4Address(reply[20:24])
