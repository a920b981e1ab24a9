"""Measures what evolve, tune, lookalikes and compose achieve, on warriors that the project does not ship."""

import argparse
import json
import random
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import UUID

from common import COREHILL, ROOT, Words


def output(*words: str | Path) -> str:
    return subprocess.run([COREHILL, *words], check=True, capture_output=True, text=True).stdout


def report(*words: str | Path) -> Any:
    return json.loads(output(*words, "--format", "json"))


def against(files: list[Path]) -> Words:
    return [word for file in files for word in ("--against", str(file))]


def score(file: Path, opponents: list[Path], *options: str) -> float:
    return float(report("bench", file, *against(opponents), *options)["score"])


def split_seen_and_unseen(folder: Path) -> tuple[list[Path], list[Path]]:
    """A search may see the first half of the warriors, and is scored against the second."""
    files = sorted(folder.glob("*.red"))
    random.Random(1).shuffle(files)
    return files[::2], files[1::2]


def evolve(args: argparse.Namespace) -> None:
    """FOLDER holds nano warriors."""
    seen, unseen = split_seen_and_unseen(args.folder)
    print(output("evolve", *against(seen), "--seconds", args.seconds, "--out", args.out), end="")
    rival_scores = []
    for rival in seen + unseen:
        opponents = [file for file in unseen if file != rival]
        rival_scores.append(score(rival, opponents, "--preset", "nano"))
    own_score = score(args.out / "best.red", unseen)
    rank = 1 + sum(rival_score > own_score for rival_score in rival_scores)
    print(
        f"against the unseen half {own_score:.1f}:",
        f"rank {rank} beside {len(rival_scores)}, whose best is {max(rival_scores):.1f}",
    )


def niche(args: argparse.Namespace) -> None:
    """FOLDER holds tiny warriors, and --hill those of the hill to enter, which the search does not see."""
    members = sorted(args.hill.glob("*.red"))
    member_sources = {file.read_bytes() for file in members}
    seen, _ = split_seen_and_unseen(args.folder)
    opponents = [file for file in seen if file.read_bytes() not in member_sources][:40]
    options = ["--preset", "diversity", "--rounds", "10", "--fitness", "discriminant", "--seconds", args.seconds]
    print(output("evolve", *against(opponents), *options, "--out", args.out), end="")
    verdict = report("hill", *members, args.out / "best.red")["summary"][-1]
    pushed_off = [departure["warrior"]["name"] for departure in verdict["departures"]]
    print(f"rank {verdict['rank']} of {verdict['out_of']}; pushed off: {pushed_off}")


def with_random_constants(source: str, rng: random.Random) -> str:
    """For each line such as `;tune step 1..799`, gives `step equ` a value from that range."""
    for constant, low, high in re.findall(r";tune (\w+) (-?\d+)\.\.(-?\d+)", source):
        value = rng.randint(int(low), int(high))
        source = re.sub(rf"(?m)^({constant}\s+equ\s+)\S+", rf"\g<1>{value}", source)
    return source


def random_search(source: str, opponents: list[Path], rounds: int, budget: int, folder: Path) -> Path:
    """Spends `budget` rounds on random variants, at `rounds` against each opponent. Gives the best one's file."""
    variants = []
    for number in range(budget // (rounds * len(opponents))):
        variant = folder / f"{number}.red"
        variant.write_text(with_random_constants(source, random.Random(number)))
        variants.append(variant)
    with ThreadPoolExecutor(2) as pool:
        scores = pool.map(lambda file: score(file, opponents, "--rounds", str(rounds), "--threads", "1"), variants)
        _, best = max(zip(scores, variants, strict=True))
    return best


def tune(args: argparse.Namespace) -> None:
    """FOLDER holds tiny warriors. Random search spends the same rounds, in two ways, and keeps its best."""
    seen, unseen = split_seen_and_unseen(args.folder)
    for name in ("paper-blotter", "oneshot-pounce", "scanner-lookout"):
        original = ROOT / f"warriors/tiny/{name}.red"
        summary = output("tune", original, *against(seen), "--seconds", args.seconds, "--out", args.out / name)
        tuned = args.out / name / original.name
        budget = int(re.findall(r"(\d+) rounds", summary)[0])

        random_scores = []
        with tempfile.TemporaryDirectory() as folder:
            for rounds in (8, 24):
                best = random_search(original.read_text(), seen, rounds, budget, Path(folder))
                random_scores.append(round(score(best, unseen), 1))
        print(
            f"{name}, {budget} rounds: original {score(original, unseen):.1f},",
            f"tune {score(tuned, unseen):.1f}, random {random_scores}",
        )


@dataclass
class GuessCount:
    """How often a strategy was named for a warrior, and how often that was the right one."""

    warriors: int = 0
    named: int = 0
    right: int = 0

    def add(self, guess: str | None, truth: str) -> None:
        self.warriors += 1
        if guess is not None:
            self.named += 1
        if guess == truth:
            self.right += 1

    def __str__(self) -> str:
        return f"named {self.named} of {self.warriors}, and {self.right} rightly"


def guess_strategy(file: Path, among: Path, preset: str) -> str | None:
    strategy: str | None = report("lookalikes", file, "--among", among, "--preset", preset)["strategy"]
    return strategy


def lookalikes(args: argparse.Namespace) -> None:
    """Each warrior is left out in turn. The strategies mean something only if FOLDER has a subfolder for each."""
    files = sorted(args.folder.rglob("*.red"))
    count = GuessCount()
    for file in files:
        count.add(guess_strategy(file, args.folder, args.preset), truth=file.parent.name)
    print(f"by behaviour: {count}")

    def subfolder_of(warrior_id: str) -> Path:
        # Offline, a warrior's id is its place among the files, from 1, written as a UUID.
        file: Path = files[UUID(warrior_id).int - 1]
        return file.parent

    hill = report("hill", "--preset", args.preset, "--rounds", "40", "--slots", "1000", *files)
    right = sum(subfolder_of(row["id"]) == subfolder_of(row["nearest1"]) for row in hill["warriors"])
    print(f"by the nearest at distance 1: {right} of {len(files)}")


# The words of a `;strategy` line that name each strategy.
KEYWORDS = {
    "paper": r"paper|silk|replicat",
    "stone": r"\bstone|bomber|dwarf",
    "scanner": r"(?<![q-])(?<!quick)(?<!quick )(?<!q )scanner",
    "oneshot": r"one[- ]?shot",
    "clear": r"clear",
    "imp": r"\bimps?\b|spiral",
    "vampire": r"vamp|pit.?trap",
    "switcher": r"p-?space|switch|p-?warrior|brain",
}


def comments(file: Path, word: str) -> list[str]:
    """The rest of each line that starts with `;word`, in lower case."""
    return [text.strip().lower() for text in re.findall(rf"(?im)^;{word}(.*)", file.read_text("latin-1"))]


def claimed_strategy(file: Path) -> str | None:
    """The strategy that the file's `;strategy` lines name, if they name just one."""
    text = " ".join(comments(file, "strategy"))
    named = [strategy for strategy, words in KEYWORDS.items() if re.search(words, text)]
    if len(named) != 1:
        return None
    # A clear is mostly a warrior's last phase, and a switcher acts as one of its roles.
    if named[0] in ("clear", "switcher"):
        return None
    return named[0]


def family(strategy: str) -> str:
    return "scanner" if strategy == "oneshot" else strategy


def sort_starters_by_strategy(starters: Path, destination: Path) -> None:
    """A starter's file name begins with its strategy, as in `paper-blotter.red`."""
    for file in starters.glob("*.red"):
        strategy = file.name.split("-")[0]
        if strategy != "evolved":
            (destination / strategy).mkdir(parents=True, exist_ok=True)
            shutil.copy(file, destination / strategy)


def is_held_out(file: Path) -> bool:
    """Splits the warriors into two halves that are the same in every run."""
    return sum(file.name.encode()) % 2 == 1


def strategies(args: argparse.Namespace) -> None:
    """FOLDER has a subfolder of published warriors for each hill. Those in --hill are left out."""
    left_out = {name for file in args.hill.rglob("*.red") for name in comments(file, "name")}
    starters_by_preset = {"94nop": "94", "94": "94", "88": "88", "tiny": "tiny", "nano": "nano"}
    for_thresholds = GuessCount()
    held_out = GuessCount()
    for preset, starters in starters_by_preset.items():
        examples = args.out / preset
        sort_starters_by_strategy(ROOT / "warriors" / starters, examples)
        for file in sorted((args.folder / preset).glob("*.red")):
            claim = claimed_strategy(file)
            names = comments(file, "name")
            if claim is None or (names and names[0] in left_out):
                continue
            guess = guess_strategy(file, examples, preset)
            count = held_out if is_held_out(file) else for_thresholds
            count.add(family(guess) if guess else None, truth=family(claim))
    print(f"used to set the thresholds: {for_thresholds}")
    print(f"held out: {held_out}")


def compose(args: argparse.Namespace) -> None:
    """FOLDER holds opponents for the 94 hill."""
    args.out.mkdir(exist_ok=True)
    for brain in sorted((ROOT / "warriors/brains").glob("*.brain")):
        composed = args.out / f"{brain.stem}.red"
        composed.write_text(output("compose", brain))
        roles = [brain.parent / file for file in re.findall(r"(?m)^role \w+ += (\S+)", brain.read_text())]
        scores = [f"{file.stem} {score(file, [args.folder], '--preset', '94'):.1f}" for file in (composed, *roles)]
        print(", ".join(scores))


def main() -> None:
    benchmarks = {run.__name__: run for run in (evolve, niche, tune, lookalikes, strategies, compose)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hill", type=Path)
    parser.add_argument("--preset", default="94", help="for lookalikes")
    parser.add_argument("--seconds", default="600")
    parser.add_argument("--out", type=Path, help="keeps the results")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        args.out = args.out or Path(scratch)
        benchmarks[args.benchmark](args)


if __name__ == "__main__":
    main()
