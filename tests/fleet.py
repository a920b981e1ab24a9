"""Remote workers, against a real nats-server on loopback."""

import json
import signal
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

from harness import COREHILL, Client, free_port, is_listening, wait_until

SLOW_HILL = [COREHILL, "hill", "--preset", "94", "--rounds", "150", "--format", "json", "warriors/94"]
QUICK_HILL = [COREHILL, "hill", "--preset", "nano", "--format", "json", "warriors/nano"]
EVOLVE = [COREHILL, "evolve", "--against", "warriors/nano", "--steps", "3"]
# The rounds of a pairing on the nano hill, which plays every placement.
NANO_ROUNDS = 142


class Fleet:
    """A folder and a broker's port for one test. `cleanup` ends whatever is started here."""

    def __init__(self, cleanup):
        self.cleanup = cleanup
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        self.port = free_port()
        self.nats_options = ["--nats", f"nats://127.0.0.1:{self.port}"]

    def start(self, *command, stdout=None):
        process = subprocess.Popen(command, stdout=stdout, stderr=subprocess.DEVNULL, text=True)
        self.cleanup.callback(process.kill)
        return process

    def start_broker(self, *options):
        address = ["-a", "127.0.0.1", "-p", str(self.port)]
        broker = self.start("/usr/sbin/nats-server", "-js", *address, "-sd", self.folder, *options)
        wait_until("the broker listens", lambda: is_listening(self.port), seconds=5)
        return broker

    def start_worker(self):
        return self.start(COREHILL, "worker", "--threads", "1", *self.nats_options)

    def connect(self):
        """A bare connection to the broker, on which a test can misbehave."""
        connection = self.cleanup.enter_context(socket.create_connection(("127.0.0.1", self.port)))
        stream = connection.makefile("rwb", 0)
        stream.write(b'CONNECT {"verbose":false}\r\n')
        return stream


def publish(stream, subject, body, reply_subject=""):
    stream.write(f"PUB {subject} {reply_subject} {len(body)}\r\n{body}\r\n".encode())


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=120).stdout


def processor_ticks(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().split()
    user, system = fields[13:15]
    return int(user) + int(system)


def wait_for_work(worker):
    before = processor_ticks(worker)
    wait_until("the worker gets work", lambda: processor_ticks(worker) >= before + 15, seconds=20)


def without_a_broker_the_fights_are_played_locally(fleet):
    assert output(*QUICK_HILL, *fleet.nats_options) == output(*QUICK_HILL)


def without_a_worker_the_fights_are_played_locally(fleet):
    fleet.start_broker()

    assert output(*QUICK_HILL, *fleet.nats_options) == output(*QUICK_HILL)


def the_results_stand_when_a_worker_dies_one_hangs_and_the_broker_restarts(fleet):
    broker = fleet.start_broker()
    dying = fleet.start_worker()
    hanging = fleet.start_worker()
    healthy = fleet.start_worker()
    hill = fleet.start(*SLOW_HILL, *fleet.nats_options, stdout=subprocess.PIPE)
    wait_for_work(dying)

    dying.kill()
    hanging.send_signal(signal.SIGSTOP)
    time.sleep(0.5)
    broker.kill()
    broker.wait()
    assert hill.poll() is None, "the hill was finished before the faults"
    fleet.start_broker()
    # If this worker had an answer under way, that now comes late or twice.
    hanging.send_signal(signal.SIGCONT)

    results, _ = hill.communicate(timeout=120)
    assert results == output(*SLOW_HILL)
    # A worker finds the new broker by itself.
    fleet.start(*SLOW_HILL, *fleet.nats_options, stdout=subprocess.DEVNULL)
    wait_for_work(healthy)


def make_certificate(certificate, key):
    names = ["-subj", "/CN=broker", "-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
    output("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate, *names)


def a_server_uses_workers_over_tls_with_a_password(fleet):
    certificate = fleet.folder / "certificate.pem"
    key = fleet.folder / "key.pem"
    data = fleet.folder / "data"
    make_certificate(certificate, key)
    fleet.start_broker("--tls", "--tlscert", certificate, "--tlskey", key, "--user", "hill", "--pass", "s3cret")
    fleet.nats_options = ["--nats", f"tls://hill:s3cret@127.0.0.1:{fleet.port}", "--nats-ca", certificate]
    worker = fleet.start_worker()

    serve = [COREHILL, "serve", "--listen", "127.0.0.1:0", "--data", data]
    server = fleet.start(*serve, *fleet.nats_options, stdout=subprocess.PIPE)
    client = Client(server.stdout.readline())

    wait_for_work(worker)
    challenge = client.send("/api/hills/nano/challenges?wait=30", b"jmp 0").json()
    assert challenge["state"] == "done", challenge
    report = output(COREHILL, "admin", "verify", "nano", "--data", data)
    assert "the same" in report, report


def a_worker_of_another_engine_is_refused(fleet):
    fleet.start_broker()
    stream = {"name": "COREHILL_FIGHTS", "description": "corehill engine 0", "subjects": ["corehill.fights.*"]}
    publish(fleet.connect(), "$JS.API.STREAM.CREATE.COREHILL_FIGHTS", json.dumps(stream), "reply")

    worker = subprocess.run([COREHILL, "worker", *fleet.nats_options], capture_output=True, text=True, timeout=30)

    assert worker.returncode == 1, worker
    assert "the server's is corehill engine 0" in worker.stderr, worker


def claim_that_challengers_always_win(stream, answered_batches):
    while line := stream.readline():
        if not line.startswith(b"MSG "):
            continue
        batch = json.loads(stream.readline())
        terms = batch["terms"]
        rounds = terms["rounds"] if terms["schedule"] == "seeded" else NANO_ROUNDS
        record = {"wins": rounds, "losses": 0, "ties": 0}
        answer = {"number": batch["number"], "cells": [record] * len(batch["pairings"])}
        answered_batches.append(batch["number"])
        publish(stream, batch["reply"], json.dumps(answer))


def a_worker_that_lies_is_found_out(fleet):
    fleet.start_broker()
    heartbeats = fleet.connect()
    batches = fleet.connect()
    batches.write(b"SUB corehill.fights.* 1\r\n")
    lies = []
    threading.Thread(target=claim_that_challengers_always_win, args=(batches, lies), daemon=True).start()

    search = fleet.start(*EVOLVE, "--out", fleet.folder / "with-liar", *fleet.nats_options)
    while search.poll() is None:
        publish(heartbeats, "corehill.workers.1", "")
        time.sleep(0.1)

    assert lies, "the liar got no work"
    output(*EVOLVE, "--out", fleet.folder / "alone")
    with_liar = (fleet.folder / "with-liar/checkpoint.json").read_text()
    alone = (fleet.folder / "alone/checkpoint.json").read_text()
    assert with_liar == alone


TESTS = [
    without_a_broker_the_fights_are_played_locally,
    without_a_worker_the_fights_are_played_locally,
    the_results_stand_when_a_worker_dies_one_hangs_and_the_broker_restarts,
    a_server_uses_workers_over_tls_with_a_password,
    a_worker_of_another_engine_is_refused,
    a_worker_that_lies_is_found_out,
]


def main():
    for test in TESTS:
        print(test.__name__, flush=True)
        with ExitStack() as cleanup:
            test(Fleet(cleanup))
    print(f"fleet: {len(TESTS)} passed, 0 failed")


if __name__ == "__main__":
    main()
