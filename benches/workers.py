"""Times a bulk import on two one-thread workers beside the local pool, and the coordinator's cost for a fight."""

import argparse
import resource
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from common import COREHILL, ROOT, Words, time_command


class Timing(NamedTuple):
    wall_seconds: float
    processor_seconds: float


def processor_seconds_of_ended_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def two_workers(folder: Path) -> Iterator[Words]:
    """Runs a broker and two workers, and gives the options that send fights to them."""
    port = str(free_port())
    nats_options = ["--nats", f"nats://127.0.0.1:{port}"]
    broker: Words = ["/usr/sbin/nats-server", "-js", "-a", "127.0.0.1", "-p", port, "-sd", folder]
    worker: Words = [COREHILL, "worker", "--threads", "1", *nats_options]
    with ExitStack() as cleanup:
        for command in (broker, worker, worker):
            process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
            cleanup.callback(process.kill)
            time.sleep(0.3)
        yield nats_options


def time_import(folder: Path, data_name: str, options: Words) -> Timing:
    config = folder / "corehill.toml"
    command: Words = [COREHILL, "import", "all", folder / "in", "--config", config, "--data", folder / data_name]
    before = processor_seconds_of_ended_children()
    wall_seconds = time_command([*command, *options])
    return Timing(wall_seconds, processor_seconds_of_ended_children() - before)


def report(warriors: int, local: Timing, remote: Timing) -> None:
    fights = warriors * (warriors + 1) // 2
    percent = 100 * local.wall_seconds / remote.wall_seconds
    print(
        f"{fights} fights: local {local.wall_seconds:.1f} s, two workers {remote.wall_seconds:.1f} s,",
        f"{percent:.0f}% of the speed",
    )
    fighting = 1000 * local.processor_seconds / fights
    coordinating = 1000 * remote.processor_seconds / fights
    print(f"for each fight: {fighting:.1f} ms of fighting, {coordinating:.2f} ms of coordinating")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warriors", type=Path, default=ROOT / "warriors/94", help="for the 94 hill")
    parser.add_argument("--count", type=int, default=30)
    args = parser.parse_args()
    files = sorted(args.warriors.glob("*.red"))[: args.count]
    local = []
    remote = []
    with tempfile.TemporaryDirectory() as name, two_workers(Path(name)) as nats_options:
        folder = Path(name)
        (folder / "corehill.toml").write_text('[hills.all]\npreset = "94"\nunlimited = true\n')
        (folder / "in").mkdir()
        for file in files:
            shutil.copy(file, folder / "in")
        # The two take turns and the best of each counts, since a machine's speed drifts by more than they differ.
        for turn in range(3):
            local.append(time_import(folder, f"local{turn}", []))
            remote.append(time_import(folder, f"remote{turn}", nats_options))
    report(len(files), min(local), min(remote))


if __name__ == "__main__":
    main()
