"""Times `corehill mars` and a challenge beside pMARS, in one run."""

import argparse
import random
import statistics
import tempfile
from functools import partial
from pathlib import Path

from common import COREHILL, NO_LIMITS, ROOT, Words, assembling, run, seconds, serve

TINY = "-s 800 -p 800 -c 8000 -l 20".split()
BIG = "-s 55440 -p 10000 -c 500000 -l 200".split()


def beside_pmars(title: str, pmars: Path, fights: list[Words]) -> None:
    theirs = sum(run([pmars, "-bkf", *fight]) for fight in fights)
    ours = sum(run([COREHILL, "mars", "--threads", "1", "-bkf", *fight]) for fight in fights)
    print(f"{title}, one thread: pMARS {theirs:.2f} s, corehill {ours:.2f} s, {theirs / ours:.1f}x")


def threads(fights: list[Words]) -> None:
    def best(count: str, fight: Words) -> float:
        return min(run([COREHILL, "mars", "--threads", count, "-bkf", *fight]) for _ in range(3))

    times = [(best("1", fight), best("2", fight)) for fight in fights]
    print(f"two threads against one: {sum(one for one, _ in times) / sum(two for _, two in times):.2f}x")


def challenge(pmars: Path, files: list[Path]) -> None:
    """Tests leave the hill as it is, so each challenger meets the same members."""
    members, challengers = files[:20], files[20:30] or files[:4]
    theirs = ours = bare = 0.0
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder), NO_LIMITS + "[hills.diversity]") as server:
        for file in members:
            run([COREHILL, "import", "--data", f"{folder}/data", "diversity", file])
        for file in challengers:
            pairs = [(file, file), *((file, other) for other in members), *((other, file) for other in members)]
            theirs += sum(run([pmars, "-bkf", "-r", "250", *TINY, *pair]) for pair in pairs)
            send = partial(server.challenge, "diversity", file.read_bytes().replace(b";password", b";"), "test=true")
            ours += min(seconds(send) for _ in range(3))
            bench: Words = [COREHILL, "bench", "--preset", "diversity", file, "--against", file, *members]
            bare += min(run(bench) for _ in range(3))
    each = 1000 / len(challengers)
    print(f"challenge of {len(members)}: pMARS {theirs * each:.0f} ms, POST to verdict {ours * each:.0f} ms,", end=" ")
    print(f"{theirs / ours:.1f}x; the fights alone {bare * each:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pmars", type=Path, help="the pMARS program")
    parser.add_argument("--warriors", type=Path, default=ROOT / "warriors", help="has folders 94, tiny, perhaps 94x")
    args = parser.parse_args()
    standard, tiny = assembling(args.warriors / "94", []), assembling(args.warriors / "tiny", TINY)
    forgetful = assembling(args.warriors / "94nop", []) or [file for file in standard if "ldp" not in file.read_text()]
    if big := assembling(args.warriors / "94x", BIG):
        beside_pmars("core of 55440", args.pmars, [["-r", "20", *BIG, *random.sample(big, 2)] for _ in range(30)])
    beside_pmars("melee of ten", args.pmars, [["-r", "20", *random.sample(standard, 10)] for _ in range(15)])
    threads([["-r", "250", *random.sample(forgetful, 2)] for _ in range(15)])
    programs: dict[str, Words] = {"corehill": [COREHILL, "mars"], "pMARS": [args.pmars], "`true`": ["true"]}
    pairs = [random.sample(forgetful, 2) for _ in range(300)]
    for name, program in programs.items():
        once = statistics.median(run([*program, "-bk", *pair]) for pair in pairs)
        print(f"one round, start to exit, {name}: median {1000 * once:.2f} ms")
    challenge(args.pmars, random.sample(tiny, len(tiny)))


if __name__ == "__main__":
    main()
