"""What `arena serve` prints: where the host goes, and where the players do."""

import re
import shutil
import sys
from dataclasses import dataclass
from io import StringIO
from ipaddress import IPv4Address
from itertools import cycle
from urllib.parse import urlencode

import click
import segno

from arena import platforms
from arena.server.site import Site
from arena.store.location import Location

KEYBOARD_POLL_MS = 200

_EVERY_ADDRESS = ("0.0.0.0", "::")
_VIRTUAL_ADAPTER = re.compile(
    r"docker|^br-|veth|virbr|vmnet|vmware|virtual|vbox|tun|^tap|^wg|tailscale|vpn", re.IGNORECASE
)


@dataclass(frozen=True)
class Addresses:
    own: str
    on_network: tuple[str, ...] | None
    """Best first. None unless the server listens on every address."""

    @property
    def for_phones(self) -> str | None:
        return self.on_network[0] if self.on_network else None


def addresses(host: str, port: int) -> Addresses:
    if host in _EVERY_ADDRESS:
        urls = tuple(f"http://{address}:{port}" for address in _network_addresses())
        return Addresses(f"http://{'[::1]' if ':' in host else '127.0.0.1'}:{port}", urls)
    return Addresses(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}", None)


def _network_addresses() -> list[IPv4Address]:
    import ifaddr  # it starts a child process, for which a local server need not wait

    ranked: list[tuple[bool, bool, int, IPv4Address]] = []
    for adapter in ifaddr.get_adapters():
        is_virtual = bool(_VIRTUAL_ADAPTER.search(adapter.nice_name))
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4):
            if not (address.is_loopback or address.is_link_local):
                ranked.append((is_virtual, not address.is_private, len(ranked), address))
    return [entry[-1] for entry in sorted(ranked)]


def greet(site: Site, urls: Addresses, *, behind_proxy: bool) -> None:
    """A person gets a link that signing out ends. A program gets the lasting key."""
    if not (sys.stdout.isatty() and platforms.has_keyboard()):
        print_banner(urls, site.host_key, site.database, behind_proxy=behind_proxy)
        return
    with_qr_code = cycle((True, False) if urls.for_phones else (False,))

    def show() -> None:
        key = None if next(with_qr_code) else site.sign_ins.terminal_key()
        if urls.for_phones:
            # Scrolls away whatever stood there, which may be the link of an earlier run.
            click.echo("\n" * shutil.get_terminal_size().lines)
        print_banner(urls, key, site.database, behind_proxy=behind_proxy)
        if key is None:
            click.secho("Press Enter for the host's link, which the class must not see.", bold=True)
        elif urls.for_phones:
            click.secho("Press Enter to hide the host's link and show the QR code.", bold=True)

    def watch_keyboard() -> None:
        if platforms.enter_was_pressed():
            show()
        site.rooms.services.later(KEYBOARD_POLL_MS, watch_keyboard)

    show()
    watch_keyboard()


def print_banner(
    urls: Addresses, host_key: str | None, database: Location, *, behind_proxy: bool = False
) -> None:
    """With the key or with the QR code, never both: the class is shown the QR code."""
    click.secho("Turing Arena is running. Press Ctrl-C to stop it.\n", bold=True)
    if host_key:
        click.echo(f"  Host (keep this private)  {urls.own}/host?{urlencode({'key': host_key})}")
    click.echo(f"  Play or practise          {urls.own}/")
    if urls.for_phones:
        click.echo(f"  Phones on this network    {urls.for_phones}/")
    for other in (urls.on_network or ())[1:]:
        click.echo(f"    or, if that fails       {other}/")
    click.echo(f"  Data                      {database}\n")
    if urls.for_phones:
        if not host_key:
            _print_qr_code(f"{urls.for_phones}/")
    elif urls.on_network is not None:
        click.echo("This computer is on no network, so phones cannot reach it.", err=True)
    elif not behind_proxy and ("//127." in urls.own or "//localhost" in urls.own):
        click.echo("Only this computer can connect. For phones, start with --lan.", err=True)


def _print_qr_code(url: str) -> None:
    """The characters draw its light parts, so both colours are set, whatever the terminal's."""
    drawn = StringIO()
    segno.make_qr(url).terminal(drawn, compact=True, border=2)
    for line in drawn.getvalue().splitlines():
        click.secho(line, fg="bright_white", bg="black")
