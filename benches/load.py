"""Loads a server on loopback with wrk, which shares the machine's cores with it."""

import argparse
import random
import re
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from common import NO_LIMITS, ROOT, Server, seconds, serve
from scale import warrior

MAIL = '[mail]\nsecret = "s"\n'


def wrk(server: Server, path: str, connections: int) -> str:
    command = ["wrk", "--latency", "-t1", f"-c{connections}", "-d5s", "-H", "Accept-Encoding: gzip"]
    command.append(f"http://{server.address}{path}")
    report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert "Non-2xx" not in report, report
    rate, slowest = (re.findall(pattern, report)[0] for pattern in (r"Requests/sec:\s+(\d+)", r"99%\s+(\S+)"))
    return f"{path}: {rate} a second, 99th percentile {slowest}"


def default_hills() -> None:
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder), NO_LIMITS + MAIL) as server:
        print(f"seating the starters: {seconds(server.wait_until_idle):.1f} s")
        print("idle,", wrk(server, "/hills/diversity", 32))

        def mail(number: int) -> float:
            message = f"From: a{number}@example.org\n\n;redcode-nano test\nmov 0, 1\n".encode()
            return seconds(partial(server.call, "/mail/raw", message, {"Authorization": "Bearer s"}))

        times = [1000 * mail(number) for number in range(200)]
        print(f"accepting a mail: median {statistics.median(times):.1f} ms, at worst {max(times):.1f} ms")
        server.wait_until_idle()
        paper = (ROOT / "warriors/94/paper-broadsheet.red").read_bytes()
        for _ in range(1100):
            server.call("/api/hills/94nop/challenges", paper)
        latest = server.json("/api/hills/diversity/turns")[0]
        member = server.json("/api/hills/diversity")["warriors"][0]["id"]
        for path in ("/hills/94nop", "/queue", f"/challenges/{latest['challenge']}", f"/warriors/{member}"):
            print("fighting, with over 1,000 waiting,", wrk(server, path, 8))
        print(f"peak memory: {server.peak_megabytes():.0f} MB")


def long_history(challenges: int) -> None:
    """The fights are made short, since it is the history that is being timed."""
    config = NO_LIMITS + '[hills.old]\npreset = "nano"\nslots = 20\nrounds = 2\nrule = "discriminant"\n'
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder), config) as server:

        def enter(wait: int) -> object:
            return server.json(f"/api/hills/old/challenges?wait={wait}", warrior(random.Random()))

        for count in (100, challenges):
            with ThreadPoolExecutor(2) as pool:
                while (left := count - server.json("/api/hills")[0]["turn"]) > 0:
                    list(pool.map(enter, [0] * min(left, 1000)))
                    server.wait_until_idle()
            verdicts = []
            pages: dict[str, list[float]] = {
                f"/hills/old{tab}": [] for tab in ("", "/history", "/hall-of-fame", "?turn=50")
            }
            pages["/queue"] = []
            for _ in range(30):
                verdicts.append(seconds(partial(enter, 30)))
                for path, times in pages.items():
                    times.append(seconds(partial(server.call, path)))
            medians = (f"{path} {1000 * statistics.median(times):.1f}" for path, times in pages.items())
            print(f"after {count}, in ms: verdict {1000 * statistics.median(verdicts):.1f},", ", ".join(medians))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--history", type=int, metavar="N", help="time a hill after N challenges instead")
    args = parser.parse_args()
    if args.history:
        long_history(args.history)
    else:
        default_hills()


if __name__ == "__main__":
    main()
