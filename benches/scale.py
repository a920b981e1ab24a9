"""Times a new entry and every page on an unlimited hill of nano warriors."""

import argparse
import random
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from common import COREHILL, NO_LIMITS, random_nano_warrior, seconds, serve, time_command

CONFIG = NO_LIMITS + '[hills.all]\npreset = "nano"\nunlimited = true\n'
TABS = "recursive discriminants distances matrix history hall-of-fame what-if feed.atom classic.txt".split()


def worst_of_five(work: Callable[[], object]) -> float:
    return max(seconds(work) for _ in range(5))


def write_warriors(folder: Path, count: int) -> None:
    """They are the same in every run, so that an import to a kept hill has nothing to do."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (folder / f"{number:05}.red").write_bytes(random_nano_warrior(random.Random(number)))


def paths_to_time(count: int, challenge: Any) -> list[str]:
    return [
        "/",
        "/queue",
        "/hills/all",
        "/hills/all?q=n1",
        "/api/hills/all",
        "/hills/all?turn=100",
        f"/hills/all?turn={count - 1}",
        *(f"/hills/all/{tab}" for tab in TABS),
        f"/challenges/{challenge['id']}",
        f"/warriors/{challenge['warrior']}",
        *(f"/api/hills/all/tables/{table}?format=csv" for table in ("matrix", "distance1", "summary")),
    ]


def measure(folder: Path, count: int) -> None:
    write_warriors(folder / "warriors", count)
    with serve(folder, CONFIG) as server:
        importing = time_command([COREHILL, "import", "--data", folder / "data", "all", folder / "warriors"])
        print(f"import: {importing:.0f} s")

        def enter() -> Any:
            return server.challenge("all", random_nano_warrior(random.Random()))

        print(f"a new entry: at worst {worst_of_five(enter):.2f} s")
        for path in paths_to_time(count, enter()):
            milliseconds = 1000 * worst_of_five(partial(server.call, path))
            print(f"{milliseconds:6.1f} ms  {path}")
        print(f"peak memory: {server.peak_megabytes():.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warriors", type=int, default=2000)
    parser.add_argument("--keep", type=Path, help="a folder for the hill, so that a second run need not build it")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(args.keep or Path(scratch), args.warriors)


if __name__ == "__main__":
    main()
