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

from common import MAIL_CONFIG, NO_LIMITS, ROOT, Server, random_nano_warrior, seconds, serve

# The fights are made short, since it is the history that is being timed.
OLD_HILL = '[hills.old]\npreset = "nano"\nslots = 20\nrounds = 2\nrule = "discriminant"\n'
OLD_HILL_PAGES = ["/hills/old", "/hills/old/history", "/hills/old/hall-of-fame", "/hills/old?turn=50", "/queue"]


def wrk(server: Server, path: str, connections: int) -> str:
    options = ["--latency", "-t1", f"-c{connections}", "-d5s", "-H", "Accept-Encoding: gzip"]
    command = ["wrk", *options, f"http://{server.address}{path}"]
    report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert "Non-2xx" not in report, report
    rate = re.findall(r"Requests/sec:\s+(\d+)", report)[0]
    latency = re.findall(r"99%\s+(\S+)", report)[0]
    return f"{path}: {rate} a second, 99th percentile {latency}"


def time_mail(server: Server) -> None:
    milliseconds = []
    for number in range(200):
        send = partial(server.mail, f"a{number}@example.org", b";redcode-nano test\nmov 0, 1\n")
        milliseconds.append(1000 * seconds(send))
    print(f"accepting a mail: median {statistics.median(milliseconds):.1f} ms, at worst {max(milliseconds):.1f} ms")


def load_while_fighting(server: Server) -> None:
    paper = (ROOT / "warriors/94/paper-broadsheet.red").read_bytes()
    for _ in range(1100):
        server.call("/api/hills/94nop/challenges", paper)
    challenge = server.json("/api/hills/diversity/turns")[0]["challenge"]
    member = server.json("/api/hills/diversity")["warriors"][0]["id"]
    for path in ("/hills/94nop", "/queue", f"/challenges/{challenge}", f"/warriors/{member}"):
        print("fighting, with over 1,000 waiting,", wrk(server, path, connections=8))


def default_hills() -> None:
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder), NO_LIMITS + MAIL_CONFIG) as server:
        print(f"seating the starters: {seconds(server.wait_until_idle):.1f} s")
        print("idle,", wrk(server, "/hills/diversity", connections=32))
        time_mail(server)
        server.wait_until_idle()
        load_while_fighting(server)
        print(f"peak memory: {server.peak_megabytes():.0f} MB")


def submit_to_old_hill(server: Server, wait_seconds: int) -> None:
    server.json(f"/api/hills/old/challenges?wait={wait_seconds}", random_nano_warrior(random.Random()))


def play_until_turn(server: Server, turn: int) -> None:
    with ThreadPoolExecutor(2) as pool:
        while (left := turn - server.json("/api/hills")[0]["turn"]) > 0:
            batch = [pool.submit(submit_to_old_hill, server, wait_seconds=0) for _ in range(min(left, 1000))]
            for submission in batch:
                submission.result()
            server.wait_until_idle()


def time_old_hill(server: Server) -> str:
    """Each verdict changes the hill, so the pages that follow it do not come from the cache."""
    times: dict[str, list[float]] = {name: [] for name in ["verdict", *OLD_HILL_PAGES]}
    for _ in range(30):
        times["verdict"].append(seconds(partial(submit_to_old_hill, server, wait_seconds=30)))
        for path in OLD_HILL_PAGES:
            times[path].append(seconds(partial(server.call, path)))
    return ", ".join(f"{name} {1000 * statistics.median(samples):.1f}" for name, samples in times.items())


def long_history(challenges: int) -> None:
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder), NO_LIMITS + OLD_HILL) as server:
        for turn in (100, challenges):
            play_until_turn(server, turn)
            print(f"after {turn}, in ms: {time_old_hill(server)}")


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
