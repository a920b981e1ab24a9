"""Times a new entry and every page on an unlimited hill of nano warriors."""

import argparse
import random
import tempfile
from functools import partial
from pathlib import Path

from common import COREHILL, NO_LIMITS, run, seconds, serve

CONFIG = NO_LIMITS + '[hills.all]\npreset = "nano"\nunlimited = true\n'
TABS = "recursive discriminants distances matrix history hall-of-fame what-if feed.atom classic.txt".split()


def warrior(rng: random.Random) -> bytes:
    """Shaped like an evolved nano warrior, so that its rounds last as long."""

    def line(opcode: str) -> str:
        return f"{opcode} {rng.choice('#$*@{<}>')}{rng.randrange(80)}, {rng.choice('*@{<}>')}{rng.randrange(80)}\n"

    moves = "".join(line("mov.i") for _ in range(3))
    return f";name N{rng.randrange(10**6)}\nspl #0, <{rng.randrange(80)}\n{moves}djn.f -2, {{{rng.randrange(80)}\n".encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warriors", type=int, default=2000)
    parser.add_argument("--keep", type=Path, help="a folder for the hill, so that a second run need not build it")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder: Path = args.keep or Path(scratch)
        (folder / "warriors").mkdir(parents=True, exist_ok=True)
        for number in range(args.warriors):
            (folder / f"warriors/{number:05}.red").write_bytes(warrior(random.Random(number)))
        with serve(folder, CONFIG) as server:
            print(f"import: {run([COREHILL, 'import', '--data', folder / 'data', 'all', folder / 'warriors']):.0f} s")
            entries = [seconds(partial(server.challenge, "all", warrior(random.Random()))) for _ in range(5)]
            print(f"a new entry: at worst {max(entries):.2f} s")
            last = server.challenge("all", warrior(random.Random()))
            paths = ["/", "/queue", "/hills/all", "/hills/all?q=n1", "/api/hills/all"]
            paths += [f"/hills/all?turn={turn}" for turn in (100, args.warriors - 1)]
            paths += [f"/hills/all/{tab}" for tab in TABS] + [
                f"/challenges/{last['id']}",
                f"/warriors/{last['warrior']}",
            ]
            paths += [f"/api/hills/all/tables/{table}?format=csv" for table in ("matrix", "distance1", "summary")]
            for path in paths:
                print(f"{server.page_ms(path):6.1f} ms  {path}")
            print(f"peak memory: {server.peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
