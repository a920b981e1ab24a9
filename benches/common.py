"""What the benchmarks share: the release build, a server on loopback, and a clock."""

import http.client
import json
import os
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

Words = Sequence[str | Path]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run(command: Words) -> float:
    """Seconds from start to exit."""
    return seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))


def assembling(folder: Path, options: Words) -> list[Path]:
    """The warriors of a folder that assemble under these options."""
    command: Words = [COREHILL, "mars", "-b", "-r", "0", *options]
    files = sorted(folder.glob("*.red"))
    return [file for file in files if subprocess.run([*command, file], capture_output=True).returncode == 0]


class Server:
    def __init__(self, process: subprocess.Popen[str], address: str) -> None:
        self.process, self.address = process, address

    def call(self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> bytes:
        connection = http.client.HTTPConnection(self.address)
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        reply = connection.getresponse()
        answer = reply.read()
        connection.close()
        if reply.status >= 400:
            raise SystemExit(f"{path}: {reply.status} {answer[:200]!r}")
        return answer

    def json(self, path: str, body: bytes | None = None) -> Any:
        return json.loads(self.call(path, body))

    def challenge(self, hill: str, source: bytes, query: str = "") -> Any:
        return self.json(f"/api/hills/{hill}/challenges?wait=30&{query}", source)

    def wait_until_idle(self, pause: float = 0.2) -> None:
        """By the metrics, since the queue does not list other people's tests."""
        while re.search(rb"(?m)^corehill_queued\S* [1-9]", self.call("/metrics")):
            time.sleep(pause)

    def page_ms(self, path: str) -> float:
        """The worst of five."""
        return 1000 * max(seconds(lambda: self.call(path)) for _ in range(5))

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def serve(folder: Path, config: str) -> Iterator[Server]:
    (folder / "corehill.toml").write_text(config)
    command: Words = [COREHILL, "serve", "--listen", "127.0.0.1:0", "--config", "corehill.toml"]
    quiet = {**os.environ, "COREHILL_LOG": "warn"}
    with subprocess.Popen(command, cwd=folder, env=quiet, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield Server(process, process.stdout.readline().strip().split("//")[1])
        finally:
            process.kill()
