"""`arena serve`. Nothing that uses sockets or locks may be imported before the patch."""

from pathlib import Path

import click

from arena.cli.options import db_option, endpoint_option


def _check_key(_context: click.Context, _option: click.Parameter, key: str | None) -> str | None:
    if key is not None and not (key and key.isascii() and key.isprintable() and key == key.strip()):
        raise click.BadParameter("use ASCII letters, digits and punctuation, and at least one.")
    return key


@click.command("serve", context_settings={"auto_envvar_prefix": "ARENA"})
@click.option("--lan", is_flag=True, help="Let phones on the same network join.")
@click.option("--host", metavar="ADDRESS", help="The address to listen on.  [default: 127.0.0.1]")
@click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 picks one."
)
@db_option
@click.option(
    "--host-key", metavar="KEY", callback=_check_key, help="Replaces the generated host key."
)
@click.option(
    "--behind-proxy", is_flag=True, help="Trust one proxy's X-Forwarded-For, -Proto and -Host."
)
@click.option(
    "--allow-script",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="A script file, or a folder of them, that studies may name.",
)
@endpoint_option
def command(
    lan: bool,
    host: str | None,
    port: int,
    db: str,
    host_key: str | None,
    behind_proxy: bool,
    allow_script: tuple[Path, ...],
    allow_endpoint: tuple[tuple[str, str | None], ...],
) -> None:
    """Run the game server. Each option also comes from a variable, such as ARENA_PORT."""
    if lan and host:
        raise click.UsageError("Give either --lan or --host, not both.")
    from arena import runtime

    runtime.patch()

    from arena.cli.server_process import run
    from arena.live.permissions import Permissions

    address = host or ("0.0.0.0" if lan else "127.0.0.1")
    run(address, port, db, host_key, Permissions(allow_script, allow_endpoint), behind_proxy)
