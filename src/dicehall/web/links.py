"""A table's links, and the addresses of this machine that they may name."""

from ipaddress import IPv4Address
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from dicehall.web.protocol import SOCKET_PATH

TABLE_ID_LENGTH = 8
"""So much of a secret stays the same when a link is replaced, for clients to file tokens under."""


class TableError(Exception):
    """A table cannot be opened or reached. The message says why, and what to do."""


class Link(NamedTuple):
    address: str
    """Ends with a slash."""
    secret: str

    def __str__(self) -> str:
        return f"{self.address}#key={self.secret}"

    @property
    def socket(self) -> str:
        return self.address + SOCKET_PATH


def read_address(text: str) -> str:
    """A web address with only a host and a path, ending with a slash."""
    try:
        parts = urlsplit(text.strip())
        is_sound = parts.hostname and parts.port != 0 and "@" not in parts.netloc
        if is_sound and parts.scheme in ("http", "https") and text.isprintable():
            return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}/"
    except ValueError:
        pass
    shown = text.partition("#")[0][:60]
    raise TableError(f"{shown!r} is not an address such as https://example.org/dice/")


def read_link(text: str) -> Link:
    """As pasted from a chat, which may have put it in brackets."""
    address, _, fragment = text.strip().strip("<>\"'").partition("#")
    address, secrets = read_address(address), parse_qs(fragment).get("key")
    if not secrets:
        raise TableError("this link has lost its end: copy all of it, with #key= and what follows")
    return Link(address, secrets[0])


def qr_rows(link: Link) -> list[str]:
    import segno

    matrix = segno.make_qr(str(link), error="L").matrix
    return ["".join(map(str, row)) for row in matrix]


def qr_blocks(link: Link) -> list[str]:
    """Two rows to a line, with a margin. The light modules are the ones that are drawn."""
    rows = [f"00{row}00" for row in qr_rows(link)]
    margin = ["0" * len(rows[0])] * 2
    rows = [*margin, *rows, *margin, margin[0]]
    return [
        "".join("█▀▄ "[2 * int(upper) + int(lower)] for upper, lower in zip(*pair, strict=True))
        for pair in zip(rows[::2], rows[1::2], strict=True)
    ]


def lan_addresses() -> list[str]:
    """From the interfaces alone. A home network's comes first, ahead of a VPN's or a bridge's."""
    import ifaddr

    found = [
        IPv4Address(each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
    ]
    usable = [each for each in found if not (each.is_loopback or each.is_link_local)]
    # A bridge for containers or virtual machines gives this machine the router's address, .1.
    usable.sort(key=lambda ip: (ip.packed[3] == 1, not ip.is_private, ip.packed[0] != 192))
    return list(map(str, usable))
