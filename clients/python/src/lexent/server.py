"""A private server, which lasts as long as its client."""

import os
import secrets
import shutil
import subprocess
import sys
import threading
import weakref
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from lexent._connection import File
from lexent.client import Client
from lexent.errors import LexentError


class LocalClient(Client):
    """The client of a server from `local`. Closing it, or the end of Python, stops that server."""

    def __init__(self, process: "subprocess.Popen[str]", address: str, key: str) -> None:
        super().__init__(address, key=key)
        self.key = key
        """The server's random key, for an `AsyncClient` of the same `address`."""
        self._server = _Server(process)

    def close(self) -> None:
        """Ends the connection, and waits until the server has stopped."""
        super().close()
        self._server.stop()


class _Server:
    """Copies of a client share this, so the process stops once the last of them is gone."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.stop = weakref.finalize(self, _stop, process, os.getpid())


def local(
    *languages: str,
    config: File | None = None,
    threads: int | None = None,
    binary: File | None = None,
) -> LocalClient:
    """Starts a server on a free loopback port with a random key, and waits until it answers.

    Args:
        languages: Those to download if they are not in place, beside the default one.
        config: A configuration file. By default `$LEXENT_CONFIG`, or else the built-in languages.
        threads: The threads that models compute on. By default, one for each core.
        binary: The `lexent` program. By default the one in this package, or else that on the path.
    """
    key = secrets.token_urlsafe(32)
    # Other users of this machine can read a flag, but not a variable.
    environment = os.environ | {"LEXENT_SECURITY__KEYS": key, "LEXENT_LOG": "events"}
    environment |= {"LEXENT_CONFIG": os.fspath(config)} if config else {}
    environment |= {"LEXENT_THREADS": str(threads)} if threads else {}

    def run(*arguments: str) -> "subprocess.Popen[str]":
        # A session of its own keeps a notebook's interrupt from reaching the server.
        return subprocess.Popen(
            [binary or _find_binary(), *arguments],
            env=environment,
            stdin=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )

    if languages:
        with run("pull", "--lang", ",".join(languages)) as pull:
            _await_address(pull)
    process = run("serve", "--attached", "--listen", "127.0.0.1:0", "--set", "http.disabled=true")
    address = _await_address(process)
    threading.Thread(target=_relay, args=[process.stderr], daemon=True).start()
    return LocalClient(process, address, key)


def _find_binary() -> str:
    found = shutil.which("lexent", path=Path(__file__).with_name("bin")) or shutil.which("lexent")
    if not found:
        raise LexentError(
            "UNAVAILABLE",
            "the `lexent` program is not on the path; install it or the wheel for this platform,"
            " or give its file as `binary`",
        )
    return found


def _await_address(process: "subprocess.Popen[str]") -> str:
    """Shows the progress of any download. It gives "" if the process ends well with no address."""
    said: deque[str] = deque(maxlen=20)
    try:
        for line in process.stderr or ():
            if line.startswith("Listening on "):
                return line.split()[-1]
            said.append(line)
            if not line.startswith(("Not serving", "error:")):
                sys.stderr.write(line)
    except BaseException:
        process.kill()
        raise
    process.communicate()
    if process.returncode:
        raise LexentError("UNAVAILABLE", f"lexent did not start: {''.join(said).strip()}")
    return ""


def _relay(lines: Iterable[str]) -> None:
    for line in lines:
        if '"level":"INFO"' not in line:
            sys.stderr.write(line)


def _stop(process: "subprocess.Popen[str]", owner: int) -> None:
    if os.getpid() != owner:
        return
    # A forked child may hold the pipe open, so closing it is not enough.
    process.terminate()
    process.wait()
    if process.stdin:
        process.stdin.close()
