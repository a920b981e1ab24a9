"""The manual's systemd unit. Its sandbox is made here with mounts, as systemd makes it, so no init system need run.

Run it as root. It moves into a mount namespace of its own, and changes nothing outside that.
"""

import configparser
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from harness import COREHILL, Client, run, wait_until

MANUAL = Path(__file__).resolve().parent.parent / "docs/hosting.md"
MAILDROP = Path("/var/spool/postfix/maildrop")
MEMBERS = 1500
CONFIG = """
[mail]
secret = "mail-secret"
from = "koth@hill.example.org"
sendmail = "/usr/sbin/sendmail"
timeout_seconds = 2
[hills.all]
preset = "94"
unlimited = true
rounds = 1
max_cycles = 1
"""


def enter_own_mount_namespace():
    """Starts this script again under `unshare`, unless that has been done."""
    if "IS_UNSHARED" not in os.environ:
        command = ["unshare", "--mount", sys.executable, *sys.argv]
        os.execvpe("unshare", command, {**os.environ, "IS_UNSHARED": "1"})


def mount_empty_mail_queue():
    """No Postfix reads this queue, so a letter goes no further."""
    run("mount", "-t", "tmpfs", "-o", "mode=755", "tmpfs", MAILDROP.parent)
    run("install", "--directory", "--owner", "postfix", "--group", "postdrop", "--mode", "1730", MAILDROP)


def writable_paths_of_unit(scratch):
    """Checks the unit that the manual shows, and gives its ReadWritePaths."""
    text = re.search(r"```ini\n(.*?)```", MANUAL.read_text(), re.DOTALL).group(1)
    unit_file = scratch / "corehill.service"
    unit_file.write_text(text.replace("/usr/local/bin", str(scratch)))
    run("systemd-analyze", "verify", unit_file)

    unit = configparser.ConfigParser()
    unit.read_string(text)
    assert unit["Service"]["ProtectSystem"] == "strict"
    # A leading minus says that the path need not exist.
    return [Path(path.lstrip("-")) for path in unit["Service"]["ReadWritePaths"].split()]


def sandbox_script(scratch, writable_paths):
    """As under ProtectSystem=strict, all is read-only but the data folder and `writable_paths`."""
    lines = [f"mount --bind {path} {path}" for path in [scratch / "data", *writable_paths] if path.exists()]
    for path in ["/", "/tmp", "/var/tmp", scratch, MAILDROP.parent]:
        lines.append(f"if mountpoint -q {path}; then mount -o remount,bind,ro {path}; fi")
    serve = f"{scratch}/corehill serve --listen 127.0.0.1:0 --data {scratch}/data --config {scratch}/corehill.toml"
    lines.append(f"exec setpriv --reuid nobody --regid nogroup --clear-groups {serve}")
    return "\n".join(lines)


@contextmanager
def sandboxed_server(scratch, writable_paths):
    command = ["unshare", "--mount", "sh", "-ec", sandbox_script(scratch, writable_paths)]
    with (
        (scratch / "log").open("w") as log,
        subprocess.Popen(command, cwd="/", stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            first_line = process.stdout.readline()
            assert first_line, (scratch / "log").read_text()
            yield Client(first_line)
        finally:
            process.terminate()


def metrics(client):
    return client.expect(200, "/metrics").text


def a_large_hill_starts(scratch, writable_paths):
    warrior = ";redcode\n;name W{0}\nfor 100\ndat {0}, 1000\nrof\n"
    warriors = scratch / "all.red"
    warriors.write_text("".join(warrior.format(number) for number in range(MEMBERS)))
    data = scratch / "data"
    run(scratch / "corehill", "import", "all", warriors, "--data", data, "--config", scratch / "corehill.toml")
    run("chown", "-R", "nobody", data)

    with sandboxed_server(scratch, writable_paths) as client:
        hill = client.expect(200, "/api/hills/all").json()

    assert hill["members"] == MEMBERS


def a_sendmail_that_hangs_is_reported(scratch):
    """Postfix's sendmail hangs if it cannot write to its queue."""
    with sandboxed_server(scratch, writable_paths=[]) as client:
        message = b"From: ann@example.org\n\n;help"
        client.expect(200, "/mail/raw", message, {"Authorization": "Bearer mail-secret"})

        wait_until("the failure is counted", lambda: "corehill_failed_mails_total" in metrics(client), seconds=30)
        assert "corehill_waiting_mails 1" in metrics(client)
        assert "did not finish in 2 s" in (scratch / "log").read_text()


def the_waiting_letter_reaches_the_queue(scratch, writable_paths):
    with sandboxed_server(scratch, writable_paths) as client:
        wait_until("the letter goes", lambda: "corehill_waiting_mails 0" in metrics(client), seconds=30)

    assert any(b"ann@example.org" in file.read_bytes() for file in MAILDROP.iterdir())


def main():
    enter_own_mount_namespace()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        scratch.chmod(0o755)
        shutil.copy(COREHILL, scratch / "corehill")
        (scratch / "corehill.toml").write_text(CONFIG)
        mount_empty_mail_queue()
        writable_paths = writable_paths_of_unit(scratch)

        # Each test goes on with the data that the one before has left.
        a_large_hill_starts(scratch, writable_paths)
        a_sendmail_that_hangs_is_reported(scratch)
        the_waiting_letter_reaches_the_queue(scratch, writable_paths)
    print("unit: 3 passed, 0 failed")


if __name__ == "__main__":
    main()
