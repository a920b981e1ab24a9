"""A full disk and a power cut, on real file systems. Run it as root."""

import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from harness import COREHILL, Client, run

CONFIG = "[limits]\nsubmissions_per_hour = 100000\nqueued_per_sender = 1000\n[hills.nano]\nunlimited = true\n"
CHALLENGES = "/api/hills/nano/challenges"
# The long comment makes each submission need room on the disk.
WARRIOR = b"jmp 0 ;" + b"x" * 3000
SMALL_DISK_BYTES = 16 << 20


@contextmanager
def mounted(*mount_arguments, at):
    at.mkdir()
    run("mount", *mount_arguments, at)
    try:
        yield at
    finally:
        run("umount", at)


@contextmanager
def serve(data, config):
    command = [COREHILL, "serve", "--listen", "127.0.0.1:0", "--data", data, "--config", config]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield Client(process.stdout.readline())
        finally:
            process.kill()


def submit(client):
    """Gives the id of the challenge."""
    return client.expect(202, CHALLENGES, WARRIOR).json()["id"]


def submit_to_full_disk(client):
    """Gives the ids of the challenges that still found room. The last must be refused."""
    challenges = []
    for _ in range(19):
        reply = client.send(CHALLENGES, WARRIOR)
        assert reply.status in (202, 503), reply
        if reply.status == 202:
            challenges.append(reply.json()["id"])
    client.expect(503, CHALLENGES, WARRIOR)
    return challenges


def assert_exactly_these_enter(client, challenges):
    for challenge in challenges:
        judged = client.expect(200, f"/api/challenges/{challenge}?wait=30").json()
        assert judged["state"] == "done", judged
    members = client.expect(200, "/api/hills/nano").json()["members"]
    assert members == len(challenges), f"{members} members after {len(challenges)} challenges"


def a_full_disk_refuses_warriors_and_loses_none(scratch, config):
    with (
        mounted("-t", "tmpfs", "-o", f"size={SMALL_DISK_BYTES}", "tmpfs", at=scratch / "small") as disk,
        serve(disk / "data", config) as client,
    ):
        challenges = [submit(client) for _ in range(5)]

        with suppress(OSError):
            (disk / "ballast").write_bytes(bytes(SMALL_DISK_BYTES))
        challenges += submit_to_full_disk(client)
        client.expect(503, "/healthz")
        client.expect(200, "/hills/nano")
        # The referee must meet the full disk too.
        time.sleep(1.5)

        (disk / "ballast").unlink()
        challenges.append(submit(client))
        client.expect(200, "/healthz")
        assert_exactly_these_enter(client, challenges)


def a_power_cut_loses_no_acknowledged_warrior(scratch, config):
    """A copy of the device has only what the file system has been made to write. The rest is lost, as in a power cut."""
    device = scratch / "device"
    device_after_cut = scratch / "cut"
    run("mkfs.ext4", "-q", device, "32m")
    with (
        mounted("-o", "loop,commit=600", device, at=scratch / "before") as disk,
        serve(disk / "data", config) as client,
    ):
        run(COREHILL, "admin", "pause", "nano", "--data", disk / "data")
        challenges = [submit(client) for _ in range(30)]
        (disk / "unsynced").write_text("lost")
        run("cp", device, device_after_cut)

    with (
        mounted("-o", "loop", device_after_cut, at=scratch / "after") as disk,
        serve(disk / "data", config) as client,
    ):
        assert not (disk / "unsynced").exists(), "the copy lost nothing, so it was no power cut"
        run(COREHILL, "admin", "resume", "nano", "--data", disk / "data")
        assert_exactly_these_enter(client, challenges)


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        config = scratch / "corehill.toml"
        config.write_text(CONFIG)
        a_full_disk_refuses_warriors_and_loses_none(scratch, config)
        a_power_cut_loses_no_acknowledged_warrior(scratch, config)
    print("disks: 2 passed, 0 failed")


if __name__ == "__main__":
    main()
