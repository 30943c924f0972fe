"""All that differs between Linux, macOS, Windows and builds of Python."""

import errno
import os
import select
import shlex
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

WANTED_DESCRIPTORS = 65_536
SPARE_DESCRIPTORS = 64
UNSENT_BYTES = 131_072
SELECT_SOCKETS = 512
"""All that one call of `select` can watch on Windows."""
SELECT_TURN_SECONDS = 0.005
NICENESS = 12

# SIGBREAK is Ctrl-Break on Windows.
STOP_SIGNALS = [getattr(signal, x) for x in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, x)]

# eventlet's own choice on macOS is kqueue, which has failed there once `select` is patched.
EVENTLET_HUB = "poll" if sys.platform == "darwin" and hasattr(select, "poll") else None

Ready = tuple[list[int], list[int], list[int]]


def tune_listener(listener: socket.socket) -> None:
    if sys.platform != "win32":  # where this would let two servers share the port
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    # Without the second, the kernel holds megabytes for each client that does not read.
    for name, value in (("TCP_NODELAY", 1), ("TCP_NOTSENT_LOWAT", UNSENT_BYTES)):
        with suppress(AttributeError, OSError):  # a build of Python, or a kernel, may lack it
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def connection_limit() -> int:
    """Running out of descriptors would kill the server, so it accepts fewer than it may open."""
    if sys.platform == "win32":
        return WANTED_DESCRIPTORS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no hard limit, yet refuses more than 10,240.
    for wanted in (WANTED_DESCRIPTORS, hard, 10_240):
        if soft < wanted <= WANTED_DESCRIPTORS:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                soft = wanted
    return (soft if soft > 0 else WANTED_DESCRIPTORS) - SPARE_DESCRIPTORS


def select_in_groups(
    watch: Callable[..., Ready],
    readers: Sequence[int],
    writers: Sequence[int],
    _all: Sequence[int],
    seconds: float,
) -> Ready:
    """`select`, for any number of sockets. 86 phones that load a page have more than 512 open."""
    ready: Ready = ([], [], [])
    # The sockets that were used last come last, and only that group is waited for.
    readers, writers = readers[::-1], writers[::-1]
    starts = range(0, max(len(readers), len(writers)), SELECT_SOCKETS)
    seconds = min(seconds, SELECT_TURN_SECONDS) if len(starts) > 1 else seconds
    for start in reversed(starts):
        reading, writing = (each[start : start + SELECT_SOCKETS] for each in (readers, writers))
        # Windows reports a connection that failed as an error of the writer.
        found = watch(reading, writing, writing, 0 if start or any(ready) else seconds)
        for sockets, more in zip(ready, found, strict=True):
            sockets += more
    return ready


def start_detached(command: list[str], **options: Any) -> "subprocess.Popen[bytes]":
    """A child process that Ctrl-C does not reach, since the server ends it."""
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(command, start_new_session=True, **options)


def start_with_low_priority(command: list[str], **options: Any) -> "subprocess.Popen[bytes]":
    """A child process that gives way to the games. Ctrl-C ends it with the server."""
    if sys.platform == "win32":
        options["creationflags"] = subprocess.BELOW_NORMAL_PRIORITY_CLASS
    child = subprocess.Popen(command, **options)
    if sys.platform != "win32":
        with suppress(OSError):
            niceness = os.getpriority(os.PRIO_PROCESS, 0) + NICENESS
            os.setpriority(os.PRIO_PROCESS, child.pid, niceness)
    return child


def is_terminal(stream: TextIO) -> bool:
    if sys.platform == "win32" and stream.isatty():  # which there is true of NUL too
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return stream.isatty()


def has_keyboard() -> bool:
    """Whether standard input is a terminal that may be read. A background job's may not."""
    if sys.platform == "win32":
        return is_terminal(sys.stdin)
    with suppress(OSError):  # a terminal without job control, or none
        return os.tcgetpgrp(0) == os.getpgrp()
    return os.isatty(0)


def enter_was_pressed() -> bool:
    """Never waits."""
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.kbhit() and msvcrt.getwch() == "\r"
    import fcntl
    import termios

    # Not `select`: eventlet's ignores descriptor 0.
    has_line = has_keyboard() and any(fcntl.ioctl(0, termios.FIONREAD, bytes(4)))
    return has_line and bool(os.read(0, 4096))


@contextmanager
def ending_plainly_if_output_fails() -> Iterator[None]:
    """On a full disk, or after `| more`. Click handles EPIPE, but Windows reports EINVAL."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.EINVAL, errno.ENOSPC):
            try:
                print(flush=True)
            except OSError:
                os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # for Python's own last flush
                is_full = error.errno == errno.ENOSPC
                sys.exit("Error: The output is cut short: its disk is full." if is_full else 1)
        raise


def flush_to_disk(path: Path) -> None:
    """A file's content, or a folder's list of names."""
    if sys.platform == "win32" and path.is_dir():
        return  # which cannot be opened there
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":
            import fcntl

            # fsync stops at the drive's cache there. Network drives refuse to go further.
            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


def install_command(package: str) -> str:
    """Adds a package to this very environment, however Turing Arena was installed in it."""
    from importlib.util import find_spec

    if find_spec("pip"):
        words = [sys.executable, "-m", "pip", "install", package]
    else:  # uv's environments have no pip
        words = ["uv", "pip", "install", "--python", sys.executable, package]
    return command_line(*words)


def command_line(*words: str) -> str:
    """Quoted, so that it can be pasted into this system's shell."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
