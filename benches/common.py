"""What the benchmarks share: the release build, a server on loopback, and a clock."""

import http.client
import json
import os
import random
import re
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
COREHILL = Path(os.environ.get("COREHILL", ROOT / "target/release/corehill"))

NO_LIMITS = "[limits]\nsubmissions_per_hour = 100000000\nqueued_per_sender = 100000\npush_off_percent = 100\n"
MAIL_CONFIG = '[mail]\nsecret = "s"\n'
TINY_OPTIONS = "-s 800 -p 800 -c 8000 -l 20".split()

# A command line, or a part of one.
Words = Sequence[str | Path]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def time_command(command: Words) -> float:
    """Seconds from start to exit."""
    return seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))


def assembles(file: Path, options: Words) -> bool:
    command: Words = [COREHILL, "mars", "-b", "-r", "0", *options, file]
    return subprocess.run(command, capture_output=True).returncode == 0


def warriors_that_assemble(folder: Path, options: Words) -> list[Path]:
    return [file for file in sorted(folder.glob("*.red")) if assembles(file, options)]


def random_nano_warrior(rng: random.Random) -> bytes:
    """Shaped like an evolved nano warrior, so that its rounds last as long."""

    def operand(modes: str) -> str:
        return f"{rng.choice(modes)}{rng.randrange(80)}"

    moves = [f"mov.i {operand('#$*@{<}>')}, {operand('*@{<}>')}" for _ in range(3)]
    lines = [
        f";name N{rng.randrange(10**6)}",
        f"spl #0, <{rng.randrange(80)}",
        *moves,
        f"djn.f -2, {{{rng.randrange(80)}",
    ]
    return "".join(f"{line}\n" for line in lines).encode()


class Server:
    def __init__(self, process: subprocess.Popen[str], address: str) -> None:
        self.process = process
        self.address = address

    def call(self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> bytes:
        """A POST if there is a body, and otherwise a GET. A refusal ends the benchmark."""
        method = "GET" if body is None else "POST"
        connection = http.client.HTTPConnection(self.address)
        connection.request(method, path, body, headers or {})
        reply = connection.getresponse()
        answer = reply.read()
        connection.close()
        if reply.status >= 400:
            raise SystemExit(f"{path}: {reply.status} {answer[:200]!r}")
        return answer

    def json(self, path: str, body: bytes | None = None) -> Any:
        return json.loads(self.call(path, body))

    def challenge(self, hill: str, source: bytes, query: str = "") -> Any:
        """Waits for the verdict."""
        return self.json(f"/api/hills/{hill}/challenges?wait=30&{query}", source)

    def mail(self, sender: str, body: bytes) -> None:
        """Needs MAIL_CONFIG."""
        message = f"From: {sender}\n\n".encode() + body
        self.call("/mail/raw", message, {"Authorization": "Bearer s"})

    def wait_until_idle(self, pause_seconds: float = 0.2) -> None:
        """Asks the metrics, since the queue does not list other people's tests."""
        while re.search(rb"(?m)^corehill_queued\S* [1-9]", self.call("/metrics")):
            time.sleep(pause_seconds)

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        kilobytes = re.findall(r"VmHWM:\s+(\d+)", status)[0]
        return int(kilobytes) / 1024


@contextmanager
def serve(folder: Path, config: str) -> Iterator[Server]:
    (folder / "corehill.toml").write_text(config)
    command: Words = [COREHILL, "serve", "--listen", "127.0.0.1:0", "--config", "corehill.toml"]
    environment = {**os.environ, "COREHILL_LOG": "warn"}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            # The first line ends with the server's URL.
            _, address = process.stdout.readline().strip().split("//")
            yield Server(process, address)
        finally:
            process.kill()
