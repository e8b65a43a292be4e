"""Two servers behind nginx, with the configuration that the manual gives."""

import itertools
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import lexent
from harness import ROOT, Server, free_address
from lexent import requests


@contextmanager
def nginx(folder, upstreams, without=()):
    address, site = free_address(), (ROOT / "deploy/nginx.conf").read_text()
    for old, new in zip(
        ["127.0.0.1:50051", "127.0.0.1:50052", "127.0.0.1:50053"],
        [address, *upstreams],
        strict=True,
    ):
        site = site.replace(old, new)
    site = "\n".join(line for line in site.splitlines() if not line.strip().startswith(without))
    kinds = ["client_body", "fastcgi", "proxy", "scgi", "uwsgi"]
    paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    main = f"daemon off; pid pid; events {{}} http {{ access_log off; {paths}\n{site}\n}}"
    (folder / "nginx.conf").write_text(main)
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        while socket.socket().connect_ex(("127.0.0.1", int(address.split(":")[1]))):
            assert process.poll() is None
            time.sleep(0.05)
        try:
            yield address
        finally:
            process.terminate()


def numbered(index, padding=0):
    text = " " * (index % 100) + "a big room" + " " * padding
    return requests.substitute(text, "big", method="lexicon", limit=1)


@pytest.mark.parametrize("signal", ["terminate", "kill"])
def test_no_call_is_lost_while_each_server_restarts(tmp_path, signal):
    servers, is_running = [Server(), Server()], [True]
    with nginx(tmp_path, [own.address for own in servers]) as address, ThreadPoolExecutor() as pool:

        def indices():
            return itertools.takewhile(lambda _: is_running, itertools.count())

        def singly():
            # nginx alone must carry a restart. Only a crash may cut a reply that has begun.
            client = lexent.Client(address, retries=0 if signal == "terminate" else 5)
            return [client.substitute(numbered(n).text, "big", method="lexicon") for n in indices()]

        def in_bulk():
            return list(lexent.Client(address).substitute_all(map(numbered, indices())))

        callers = [pool.submit(caller) for caller in [singly, in_bulk] * 2]
        try:
            for place in [0, 1] * 2:
                time.sleep(2)
                getattr(servers[place].process, signal)()
                servers[place].process.communicate()
                servers[place] = Server(address=servers[place].address)
        finally:
            is_running.clear()
        for caller in callers:
            starts = [reply.target.start for reply in caller.result()]
            assert len(starts) > 100 and starts == [n % 100 + 2 for n in range(len(starts))]
    for server in servers:
        server.stop()


def test_a_long_stream_passes_even_the_default_limit_of_nginx(tmp_path, address):
    with nginx(tmp_path, [address, address], without=("client_max_body_size",)) as proxy:
        replies = lexent.Client(proxy).substitute_all(numbered(n, 10_000) for n in range(500))
        assert [reply.target.start for reply in replies] == [n % 100 + 2 for n in range(500)]
