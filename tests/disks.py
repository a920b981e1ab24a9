"""A full disk and a power cut, on a real file system in a loop device. Run it as root."""

import json
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

CONFIG = "[limits]\nsubmissions_per_hour = 100000\nqueued_per_sender = 1000\n[hills.nano]\nunlimited = true\n"
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def mounted(*source, at):
    at.mkdir()
    run("mount", *source, at)
    try:
        yield at
    finally:
        run("umount", at)


@contextmanager
def server(data):
    command = [sys.argv[1], "serve", "--listen", "127.0.0.1:0", "--data", data, "--config", scratch / "corehill.toml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        url = process.stdout.readline().split()[-1]

        def call(path, body=None):
            try:
                with OPENER.open(url + path, body) as answer:
                    return answer.status, answer.read()
            except urllib.error.HTTPError as refusal:
                return refusal.code, refusal.read()

        try:
            yield call
        finally:
            process.kill()


def submit(call):
    status, body = call("/api/hills/nano/challenges", b"jmp 0 ;" + b"x" * 3000)
    return json.loads(body)["id"] if status == 202 else status


def assert_judged(call, challenges):
    for challenge in challenges:
        assert json.loads(call(f"/api/challenges/{challenge}?wait=30")[1])["state"] == "done"
    assert json.loads(call("/api/hills/nano")[1])["members"] == len(challenges)


def full_disk():
    with mounted("-t", "tmpfs", "-o", "size=16m", "tmpfs", at=scratch / "small") as disk, server(disk / "data") as call:
        answers = [submit(call) for _ in range(5)]
        with suppress(OSError):
            (disk / "ballast").write_bytes(bytes(16 << 20))
        answers += [submit(call) for _ in range(20)]
        assert answers[-1] == 503 and call("/healthz")[0] == 503 and call("/hills/nano")[0] == 200
        time.sleep(1.5)
        (disk / "ballast").unlink()
        answers.append(submit(call))
        assert answers[-1] != 503 and call("/healthz")[0] == 200
        assert_judged(call, [answer for answer in answers if answer != 503])


def power_cut():
    """A copy of the device has only what the file system has been made to write: the rest is lost as in a power cut."""
    run("mkfs.ext4", "-q", scratch / "device", "32m")
    with (
        mounted("-o", "loop,commit=600", scratch / "device", at=scratch / "before") as disk,
        server(disk / "data") as call,
    ):
        run(sys.argv[1], "admin", "pause", "nano", "--data", disk / "data")
        challenges = [submit(call) for _ in range(30)]
        (disk / "unsynced").write_text("lost")
        run("cp", scratch / "device", scratch / "cut")
    with mounted("-o", "loop", scratch / "cut", at=scratch / "after") as disk, server(disk / "data") as call:
        assert not (disk / "unsynced").exists()
        run(sys.argv[1], "admin", "resume", "nano", "--data", disk / "data")
        assert_judged(call, challenges)


with tempfile.TemporaryDirectory() as name:
    scratch = Path(name)
    (scratch / "corehill.toml").write_text(CONFIG)
    full_disk()
    power_cut()
print("disks: 2 passed, 0 failed")
