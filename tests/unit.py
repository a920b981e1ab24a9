"""The manual's systemd unit. Its sandbox is made here with mounts, as systemd makes it, so no init system need run.

Run it as root. It moves into a mount namespace of its own, and changes nothing outside that.
"""

import configparser
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))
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


def run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def until(what, holds):
    for _ in range(300):
        if holds():
            return
        time.sleep(0.1)
    raise AssertionError(f"never happened: {what}")


def read_unit():
    text = re.search(r"```ini\n(.*?)```", MANUAL.read_text(), re.DOTALL).group(1)
    (scratch / "corehill.service").write_text(text.replace("/usr/local/bin", str(scratch)))
    run("systemd-analyze", "verify", scratch / "corehill.service")
    unit = configparser.ConfigParser()
    unit.read_string(text)
    assert unit["Service"]["ProtectSystem"] == "strict"
    return unit["Service"]


@contextmanager
def sandboxed_server(writable):
    """ProtectSystem=strict: all is read-only but for the state directory and these paths."""
    paths = [scratch / "data", *(path for path in writable if path.exists())]
    others = " ".join(["/", "/tmp", "/var/tmp", str(scratch), str(MAILDROP.parent)])
    script = "".join(f"mount --bind {path} {path}\n" for path in paths)
    script += f"for path in {others}; do ! mountpoint -q $path || mount -o remount,bind,ro $path; done\n"
    script += f"exec setpriv --reuid nobody --regid nogroup --clear-groups {scratch}/corehill serve"
    script += f" --listen 127.0.0.1:0 --data {scratch}/data --config {scratch}/corehill.toml"
    command = ["unshare", "--mount", "sh", "-ec", script]
    with (
        (scratch / "log").open("w") as log,
        subprocess.Popen(command, cwd="/", stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            started = process.stdout.readline()
            assert started, (scratch / "log").read_text()

            def call(path, body=None):
                headers = {"Authorization": "Bearer mail-secret"} if body else {}
                with OPENER.open(urllib.request.Request(started.split()[-1] + path, body, headers)) as answer:
                    return answer.read().decode()

            yield call
        finally:
            process.terminate()


def a_large_hill_starts(writable):
    warrior = ";redcode\n;name W{0}\nfor 100\ndat {0}, 1000\nrof\n"
    (scratch / "all.red").write_text("".join(warrior.format(number) for number in range(MEMBERS)))
    data = scratch / "data"
    run(
        scratch / "corehill",
        "import",
        "all",
        scratch / "all.red",
        "--data",
        data,
        "--config",
        scratch / "corehill.toml",
    )
    run("chown", "-R", "nobody", data)
    with sandboxed_server(writable) as call:
        assert json.loads(call("/api/hills/all"))["members"] == MEMBERS


def a_sendmail_that_hangs_is_reported():
    with sandboxed_server([]) as call:
        call("/mail/raw", b"From: ann@example.org\n\n;help")
        until("the failure is counted", lambda: "corehill_failed_mails_total" in call("/metrics"))
        assert "corehill_waiting_mails 1" in call("/metrics")
        assert "did not finish in 2 s" in (scratch / "log").read_text()


def sendmail_reaches_the_queue(writable):
    with sandboxed_server(writable) as call:
        until("the letter goes", lambda: "corehill_waiting_mails 0" in call("/metrics"))
    assert any(b"ann@example.org" in file.read_bytes() for file in MAILDROP.iterdir())


if "IS_UNSHARED" not in os.environ:
    os.execvpe("unshare", ["unshare", "--mount", sys.executable, *sys.argv], {**os.environ, "IS_UNSHARED": "1"})

with tempfile.TemporaryDirectory() as name:
    scratch = Path(name)
    scratch.chmod(0o755)
    shutil.copy(sys.argv[1], scratch / "corehill")
    (scratch / "corehill.toml").write_text(CONFIG)
    # A queue that no Postfix reads, so that the letter goes no further.
    run("mount", "-t", "tmpfs", "-o", "mode=755", "tmpfs", MAILDROP.parent)
    run("install", "--directory", "--owner", "postfix", "--group", "postdrop", "--mode", "1730", MAILDROP)
    read_write_paths = [Path(path.lstrip("-")) for path in read_unit()["ReadWritePaths"].split()]
    a_large_hill_starts(read_write_paths)
    a_sendmail_that_hangs_is_reported()
    sendmail_reaches_the_queue(read_write_paths)
print("unit: 3 passed, 0 failed")
