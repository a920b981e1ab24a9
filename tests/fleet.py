"""Remote workers, against a real nats-server on loopback."""

import json
import re
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path

COREHILL = sys.argv[1]
HILL = [COREHILL, "hill", "--preset", "94", "--rounds", "150", "--format", "json", "warriors/94"]
QUICK = [COREHILL, "hill", "--preset", "nano", "--format", "json", "warriors/nano"]


def start(*command, **options):
    process = subprocess.Popen(command, **{"stderr": subprocess.DEVNULL, "text": True, **options})
    running.callback(process.kill)
    return process


def broker(*options):
    process = start("/usr/sbin/nats-server", "-js", "-a", "127.0.0.1", "-p", str(port), "-sd", folder, *options)
    for _ in range(100):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return process
        time.sleep(0.05)
    raise AssertionError("the broker did not start")


def worker(*options):
    return start(COREHILL, "worker", "--threads", "1", *(options or ("--nats", url)))


def output(command, *options):
    return subprocess.run([*command, *options], check=True, capture_output=True, text=True, timeout=120).stdout


def ticks(process):
    """The processor time that it has had."""
    return sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]))


def wait_for_work(process):
    before = ticks(process)
    for _ in range(1000):
        if ticks(process) >= before + 15:
            return
        time.sleep(0.02)
    raise AssertionError("the worker got no work")


def connect():
    """A bare client, which can misbehave."""
    client = running.enter_context(socket.create_connection(("127.0.0.1", port))).makefile("rwb", 0)
    client.write(b'CONNECT {"verbose":false}\r\n')
    return client


def publish(client, subject, body, reply=""):
    client.write(f"PUB {subject} {reply} {len(body)}\r\n{body}\r\n".encode())


def test_no_broker_and_no_worker():
    assert output(QUICK, "--nats", url) == output(QUICK)
    broker()
    assert output(QUICK, "--nats", url) == output(QUICK)


def test_a_worker_dies_one_hangs_and_the_broker_restarts():
    first, workers = broker(), [worker(), worker(), worker()]
    hill = start(*HILL, "--nats", url, stdout=subprocess.PIPE)
    wait_for_work(workers[0])
    workers[0].kill()
    workers[1].send_signal(signal.SIGSTOP)
    time.sleep(0.5)
    first.kill()
    first.wait()
    assert hill.poll() is None
    broker()
    # Its answer, if it had one under way, now comes late or twice.
    workers[1].send_signal(signal.SIGCONT)
    assert hill.communicate(timeout=120)[0] == output(HILL)
    start(*HILL, "--nats", url, stdout=subprocess.DEVNULL)
    wait_for_work(workers[2])


def test_a_server_uses_workers_over_tls_with_a_password():
    key, certificate = f"{folder}/key.pem", f"{folder}/certificate.pem"
    names = ["-subj", "/CN=broker", "-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
    output(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate, *names])
    broker("--tls", "--tlscert", certificate, "--tlskey", key, "--user", "hill", "--pass", "s3cret")
    link = ["--nats", f"tls://hill:s3cret@127.0.0.1:{port}", "--nats-ca", certificate]
    helper = worker(*link)
    server = start(
        COREHILL, "serve", "--listen", "127.0.0.1:0", "--data", f"{folder}/data", *link, stdout=subprocess.PIPE
    )
    address = server.stdout.readline().split()[-1]
    wait_for_work(helper)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert json.load(opener.open(f"{address}/api/hills/nano/challenges?wait=30", b"jmp 0"))["state"] == "done"
    assert "the same" in output([COREHILL, "admin", "verify", "nano", "--data", f"{folder}/data"])


def test_a_worker_of_another_engine_is_refused():
    broker()
    stream = {"name": "COREHILL_FIGHTS", "description": "corehill engine 0", "subjects": ["corehill.fights.*"]}
    publish(connect(), "$JS.API.STREAM.CREATE.COREHILL_FIGHTS", json.dumps(stream), "reply")
    refused = subprocess.run([COREHILL, "worker", "--nats", url], capture_output=True, text=True, timeout=30)
    assert refused.returncode == 1 and "the server's is corehill engine 0" in refused.stderr


def test_a_worker_that_lies_is_found_out():
    broker()
    beats, client = connect(), connect()
    client.write(b"SUB corehill.fights.* 1\r\n")
    hill = start(
        COREHILL, "evolve", "--against", "warriors/nano", "--steps", "3", "--out", f"{folder}/a", "--nats", url
    )
    lies = []

    def lie():
        while line := client.readline():
            if re.match(rb"MSG ", line):
                batch = json.loads(client.readline())
                cell = {
                    "wins": 142 if batch["terms"]["schedule"] != "seeded" else batch["terms"]["rounds"],
                    "losses": 0,
                    "ties": 0,
                }
                lies.append(batch["number"])
                publish(
                    client,
                    batch["reply"],
                    json.dumps({"number": batch["number"], "cells": [cell] * len(batch["pairings"])}),
                )

    threading.Thread(target=lie, daemon=True).start()
    while hill.poll() is None:
        publish(beats, "corehill.workers.1", "")
        time.sleep(0.1)
    output([COREHILL, "evolve", "--against", "warriors/nano", "--steps", "3", "--out", f"{folder}/b"])
    assert lies and Path(f"{folder}/a/checkpoint.json").read_text() == Path(f"{folder}/b/checkpoint.json").read_text()


tests = [test for name, test in list(globals().items()) if name.startswith("test_")]
for test in tests:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        url = f"nats://127.0.0.1:{port}"
        print(test.__name__, flush=True)
        test()
print(f"fleet: {len(tests)} passed, 0 failed")
