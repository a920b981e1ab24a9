"""Plays by mail through a real Postfix, with a real SMTP server for the replies, all on loopback. Run it as root."""

import email
import email.policy
import shutil
import smtplib
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

MAIN_CF = """
compatibility_level = 3.6
queue_directory = {folder}/queue
data_directory = {folder}/postfix-data
maillog_file = {folder}/postfix.log
maillog_file_prefixes = {folder}
myhostname = mail.example.org
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
mydestination =
alias_maps =
default_transport = error
smtpd_peername_lookup = no
relay_domains = hill.example.org
transport_maps = inline:{{ hill.example.org=corehill }}
corehill_destination_recipient_limit = 1
"""
MASTER_CF = """
127.0.0.1:{smtp} inet n - n - - smtpd
pickup unix n - n 60 1 pickup
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
flush unix n - n - 0 flush
proxymap unix - - n - - proxymap
error unix - - n - - error
retry unix - - n - - error
anvil unix - - n - 1 anvil
postlog unix-dgram n - n - 1 postlogd
corehill unix - n n - 2 pipe
  flags=R user=nobody argv={folder}/corehill mail --server http://127.0.0.1:{http} --secret-file {folder}/secret
"""
CONFIG = """
[mail]
secret = "mail-secret"
from = "koth@hill.example.org"
smtp = "smtp://127.0.0.1:{sink}"
[hills.nano]
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(what, holds):
    for _ in range(600):
        if holds():
            return
        time.sleep(0.1)
    raise AssertionError(f"never happened: {what}")


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def play(folder, stack):
    names = {"folder": folder, "smtp": free_port(), "http": free_port(), "sink": free_port()}
    folder.chmod(0o755)
    for name in ("queue", "postfix", "replies"):
        (folder / name).mkdir()
    shutil.chown(folder / "replies", "nobody")
    shutil.copy(sys.argv[1], folder / "corehill")
    files = {
        "postfix/main.cf": MAIN_CF,
        "postfix/master.cf": MASTER_CF,
        "corehill.toml": CONFIG,
        "secret": "mail-secret",
    }
    for name, text in files.items():
        (folder / name).write_text(text.format(**names))

    def start(port, *command):
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        stack.callback(process.kill)
        until(f"{command[0]} listens", lambda: is_open(port))
        return process

    def serve():
        listen = f"127.0.0.1:{names['http']}"
        return start(
            names["http"], "./corehill", "serve", "--log", "warn", "--listen", listen, "--config", "corehill.toml"
        )

    def postfix(program, action):
        subprocess.run([f"/usr/sbin/{program}", "-c", folder / "postfix", action], check=True)

    def send(name):
        text = f"From: ann@example.org\nSubject: {name}\nMessage-ID: <{name}@example.org>\n\n"
        with smtplib.SMTP("127.0.0.1", names["smtp"], "localhost") as smtp:
            smtp.sendmail("ann@example.org", "koth@hill.example.org", f"{text};redcode-nano\n;name {name}\nmov 0, 1\n")

    def is_answered(name, verdict):
        for file in (folder / "replies").iterdir():
            reply = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
            if reply["In-Reply-To"] == f"<{name}@example.org>" and verdict in reply.get_content():
                return True
        return False

    start(names["sink"], "/usr/sbin/smtp-sink", "-u", "nobody", "-d", "replies/", f"127.0.0.1:{names['sink']}", "10")
    postfix("postfix", "start")
    stack.callback(postfix, "postfix", "stop")
    until("Postfix listens", lambda: is_open(names["smtp"]))

    server = serve()
    send("First")
    until("the first result arrives", lambda: is_answered("First", "First enters at rank 1 of 1"))
    server.kill()
    server.wait()
    send("Second")
    until("Postfix defers the second", lambda: "status=deferred" in (folder / "postfix.log").read_text())
    serve()
    postfix("postqueue", "-f")
    until("the second result arrives", lambda: is_answered("Second", "Second enters at rank 2 of 2"))


with tempfile.TemporaryDirectory() as scratch, ExitStack() as cleanup:
    try:
        play(Path(scratch), cleanup)
    except Exception:
        subprocess.run(["cat", f"{scratch}/postfix.log"])
        raise
print("postfix: 2 passed, 0 failed")
