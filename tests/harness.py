"""What the tests beside this file share. Each takes the path of the program as its argument."""

import json
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from dataclasses import dataclass

COREHILL = sys.argv[1]
WITHOUT_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def wait_until(what, holds, seconds=60):
    for _ in range(50 * seconds):
        if holds():
            return
        time.sleep(0.02)
    raise AssertionError(f"never happened: {what}")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclass
class Reply:
    status: int
    text: str

    def json(self):
        return json.loads(self.text)


class Client:
    """Talks to a server, whose first line of output ends with its URL."""

    def __init__(self, first_line):
        self.url = first_line.split()[-1]

    def send(self, path, body=None, headers=None):
        """A POST if there is a body, and otherwise a GET. Any status counts as an answer."""
        request = urllib.request.Request(self.url + path, body, headers or {})
        try:
            with WITHOUT_PROXY.open(request) as answer:
                return Reply(answer.status, answer.read().decode())
        except urllib.error.HTTPError as refusal:
            return Reply(refusal.code, refusal.read().decode())

    def expect(self, status, path, body=None, headers=None):
        reply = self.send(path, body, headers)
        assert reply.status == status, f"{path}: wanted {status} in {reply}"
        return reply
