"""Plays by mail through a real Postfix, with a real SMTP server for the replies, all on loopback. Run it as root."""

import email
import email.policy
import shutil
import smtplib
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

from harness import COREHILL, free_port, is_listening, wait_until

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
127.0.0.1:{smtp_port} inet n - n - - smtpd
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
  flags=R user=nobody argv={folder}/corehill mail --server http://127.0.0.1:{http_port} --secret-file {folder}/secret
"""
CONFIG = """
[mail]
secret = "mail-secret"
from = "koth@hill.example.org"
smtp = "smtp://127.0.0.1:{sink_port}"
[hills.nano]
"""


class Site:
    """Postfix hands mail to corehill, whose replies go to a sink. `cleanup` ends whatever is started here."""

    def __init__(self, folder, cleanup):
        self.folder = folder
        self.cleanup = cleanup
        self.smtp_port = free_port()
        self.http_port = free_port()
        self.sink_port = free_port()

    def write_files(self):
        self.folder.chmod(0o755)
        for name in ("queue", "postfix", "replies"):
            (self.folder / name).mkdir()
        shutil.chown(self.folder / "replies", "nobody")
        shutil.copy(COREHILL, self.folder / "corehill")
        templates = {
            "postfix/main.cf": MAIN_CF,
            "postfix/master.cf": MASTER_CF,
            "corehill.toml": CONFIG,
            "secret": "mail-secret",
        }
        for name, template in templates.items():
            text = template.format(
                folder=self.folder, smtp_port=self.smtp_port, http_port=self.http_port, sink_port=self.sink_port
            )
            (self.folder / name).write_text(text)

    def start_listener(self, command, port):
        process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        self.cleanup.callback(process.kill)
        wait_until(f"{command[0]} listens", lambda: is_listening(port))
        return process

    def start_sink(self):
        command = ["/usr/sbin/smtp-sink", "-u", "nobody", "-d", "replies/", f"127.0.0.1:{self.sink_port}", "10"]
        self.start_listener(command, self.sink_port)

    def start_corehill(self):
        address = f"127.0.0.1:{self.http_port}"
        command = ["./corehill", "serve", "--log", "warn", "--listen", address, "--config", "corehill.toml"]
        return self.start_listener(command, self.http_port)

    def start_postfix(self):
        self.run_postfix_tool("postfix", "start")
        self.cleanup.callback(self.run_postfix_tool, "postfix", "stop")
        wait_until("Postfix listens", lambda: is_listening(self.smtp_port))

    def run_postfix_tool(self, tool, action):
        subprocess.run([f"/usr/sbin/{tool}", "-c", self.folder / "postfix", action], check=True)

    def postfix_log(self):
        log = self.folder / "postfix.log"
        return log.read_text() if log.exists() else ""

    def send_warrior(self, name):
        headers = f"From: ann@example.org\nSubject: {name}\nMessage-ID: <{name}@example.org>\n"
        source = f";redcode-nano\n;name {name}\nmov 0, 1\n"
        with smtplib.SMTP("127.0.0.1", self.smtp_port, "localhost") as smtp:
            smtp.sendmail("ann@example.org", "koth@hill.example.org", f"{headers}\n{source}")

    def is_answered(self, name, verdict):
        for file in (self.folder / "replies").iterdir():
            reply = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
            if reply["In-Reply-To"] == f"<{name}@example.org>" and verdict in reply.get_content():
                return True
        return False


def a_warrior_is_answered(site):
    corehill = site.start_corehill()

    site.send_warrior("First")

    wait_until("the first result arrives", lambda: site.is_answered("First", "First enters at rank 1 of 1"))
    corehill.kill()
    corehill.wait()


def a_warrior_sent_while_corehill_is_down_is_answered_later(site):
    site.send_warrior("Second")
    wait_until("Postfix defers the second", lambda: "status=deferred" in site.postfix_log())

    site.start_corehill()
    site.run_postfix_tool("postqueue", "-f")

    wait_until("the second result arrives", lambda: site.is_answered("Second", "Second enters at rank 2 of 2"))


def main():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as cleanup:
        site = Site(Path(folder), cleanup)
        try:
            site.write_files()
            site.start_sink()
            site.start_postfix()
            a_warrior_is_answered(site)
            a_warrior_sent_while_corehill_is_down_is_answered_later(site)
        except Exception:
            print(site.postfix_log())
            raise
    print("postfix: 2 passed, 0 failed")


if __name__ == "__main__":
    main()
