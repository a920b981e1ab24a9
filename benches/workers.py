"""Times a bulk import on two one-thread workers beside the local pool, and the coordinator's cost for a fight."""

import argparse
import resource
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from common import COREHILL, ROOT, Words, run


def processor_seconds() -> float:
    """Of the children that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warriors", type=Path, default=ROOT / "warriors/94", help="for the 94 hill")
    parser.add_argument("--count", type=int, default=30)
    args = parser.parse_args()
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = str(free.getsockname()[1])
    link = ["--nats", f"nats://127.0.0.1:{port}"]
    with tempfile.TemporaryDirectory() as name, ExitStack() as running:
        folder = Path(name)
        (folder / "in").mkdir()
        files = sorted(args.warriors.glob("*.red"))[: args.count]
        for file in files:
            shutil.copy(file, folder / "in")
        (folder / "corehill.toml").write_text('[hills.all]\npreset = "94"\nunlimited = true\n')

        def seat(data: str, options: Words) -> tuple[float, float]:
            before = processor_seconds()
            command: Words = [COREHILL, "import", "all", folder / "in", "--config", folder / "corehill.toml", *options]
            return run([*command, "--data", folder / data]), processor_seconds() - before

        worker: Words = [COREHILL, "worker", "--threads", "1", *link]
        broker: Words = ["/usr/sbin/nats-server", "-js", "-a", "127.0.0.1", "-p", port, "-sd", folder]
        for command in (broker, worker, worker):
            running.callback(subprocess.Popen(command, stderr=subprocess.DEVNULL).kill)
            time.sleep(0.3)
        # In turns, and the best of each, since a machine's speed drifts by more than the difference.
        turns = [(seat(f"local{turn}", []), seat(f"remote{turn}", link)) for turn in range(3)]
        (local, fighting), (remote, coordinating) = (min(times) for times in zip(*turns, strict=True))
    fights = len(files) * (len(files) + 1) / 2
    print(
        f"{fights:.0f} fights: local {local:.1f} s, two workers {remote:.1f} s, {100 * local / remote:.0f}% of the speed"
    )
    print(
        f"for each fight: {1000 * fighting / fights:.1f} ms of fighting, {1000 * coordinating / fights:.2f} ms of coordinating"
    )


if __name__ == "__main__":
    main()
