"""Times `corehill mars` and a challenge beside pMARS, in one run."""

import argparse
import random
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from common import COREHILL, NO_LIMITS, ROOT, TINY_OPTIONS, Words, seconds, serve, time_command, warriors_that_assemble

BIG_OPTIONS = "-s 55440 -p 10000 -c 500000 -l 200".split()


def best_of_three(measure: Callable[[], float]) -> float:
    return min(measure() for _ in range(3))


def time_mars(fight: Words, threads: int) -> float:
    return time_command([COREHILL, "mars", "--threads", str(threads), "-bkf", *fight])


def compare_with_pmars(title: str, pmars: Path, fights: list[Words]) -> None:
    theirs = sum(time_command([pmars, "-bkf", *fight]) for fight in fights)
    ours = sum(time_mars(fight, threads=1) for fight in fights)
    print(f"{title}, one thread: pMARS {theirs:.2f} s, corehill {ours:.2f} s, {theirs / ours:.1f}x")


def compare_threads(fights: list[Words]) -> None:
    on_one = 0.0
    on_two = 0.0
    for fight in fights:
        on_one += best_of_three(partial(time_mars, fight, threads=1))
        on_two += best_of_three(partial(time_mars, fight, threads=2))
    print(f"two threads against one: {on_one / on_two:.2f}x")


def compare_start_up(pmars: Path, files: list[Path]) -> None:
    """`true` shows what it costs to start any program."""
    programs: dict[str, Words] = {"corehill": [COREHILL, "mars"], "pMARS": [pmars], "`true`": ["true"]}
    pairs = [random.sample(files, 2) for _ in range(300)]
    for name, program in programs.items():
        median = statistics.median(time_command([*program, "-bk", *pair]) for pair in pairs)
        print(f"one round, start to exit, {name}: median {1000 * median:.2f} ms")


def time_challenge_in_pmars(pmars: Path, challenger: Path, members: list[Path]) -> float:
    """The challenger fights itself, and each member at home and away."""
    pairs = [(challenger, challenger)]
    pairs += [(challenger, member) for member in members]
    pairs += [(member, challenger) for member in members]
    return sum(time_command([pmars, "-bkf", "-r", "250", *TINY_OPTIONS, *pair]) for pair in pairs)


def compare_challenges(pmars: Path, files: list[Path]) -> None:
    """Tests leave the hill as it is, so each challenger meets the same members."""
    members = files[:20]
    challengers = files[20:30] or files[:4]
    in_pmars = []
    on_server = []
    fights_alone = []
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder), NO_LIMITS + "[hills.diversity]") as server:
        for file in members:
            time_command([COREHILL, "import", "--data", f"{folder}/data", "diversity", file])
        for file in challengers:
            in_pmars.append(time_challenge_in_pmars(pmars, file, members))

            source = file.read_bytes().replace(b";password", b";")
            send = partial(server.challenge, "diversity", source, "test=true")
            on_server.append(best_of_three(partial(seconds, send)))

            bench: Words = [COREHILL, "bench", "--preset", "diversity", file, "--against", file, *members]
            fights_alone.append(best_of_three(partial(time_command, bench)))
    theirs = 1000 * statistics.mean(in_pmars)
    ours = 1000 * statistics.mean(on_server)
    print(
        f"challenge of {len(members)}: pMARS {theirs:.0f} ms, POST to verdict {ours:.0f} ms, {theirs / ours:.1f}x;",
        f"the fights alone {1000 * statistics.mean(fights_alone):.0f} ms",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pmars", type=Path, help="the pMARS program")
    parser.add_argument("--warriors", type=Path, default=ROOT / "warriors", help="has folders 94, tiny, perhaps 94x")
    args = parser.parse_args()
    standard = warriors_that_assemble(args.warriors / "94", [])
    tiny = warriors_that_assemble(args.warriors / "tiny", TINY_OPTIONS)
    big = warriors_that_assemble(args.warriors / "94x", BIG_OPTIONS)
    # Only the rounds of warriors without P-space can be played side by side.
    without_p_space = warriors_that_assemble(args.warriors / "94nop", [])
    if not without_p_space:
        without_p_space = [file for file in standard if "ldp" not in file.read_text()]

    if big:
        duels: list[Words] = [["-r", "20", *BIG_OPTIONS, *random.sample(big, 2)] for _ in range(30)]
        compare_with_pmars("core of 55440", args.pmars, duels)
    melees: list[Words] = [["-r", "20", *random.sample(standard, 10)] for _ in range(15)]
    compare_with_pmars("melee of ten", args.pmars, melees)
    compare_threads([["-r", "250", *random.sample(without_p_space, 2)] for _ in range(15)])
    compare_start_up(args.pmars, without_p_space)
    random.shuffle(tiny)
    compare_challenges(args.pmars, tiny)


if __name__ == "__main__":
    main()
