"""Measures what evolve, tune, lookalikes and compose achieve, on warriors that the project does not ship."""

import argparse
import json
import random
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from common import COREHILL, ROOT, Words


def output(*words: str | Path) -> str:
    return subprocess.run([COREHILL, *words], check=True, capture_output=True, text=True).stdout


def report(*words: str | Path) -> Any:
    return json.loads(output(*words, "--format", "json"))


def against(files: list[Path]) -> Words:
    return [word for file in files for word in ("--against", str(file))]


def score(file: Path, opponents: list[Path], *options: str) -> float:
    return float(report("bench", file, *against(opponents), *options)["score"])


def halves(folder: Path) -> tuple[list[Path], list[Path]]:
    """Those that a search may see, and those that it is scored against."""
    files = sorted(folder.glob("*.red"))
    random.Random(1).shuffle(files)
    return files[::2], files[1::2]


def evolve(args: argparse.Namespace) -> None:
    """FOLDER holds nano warriors."""
    seen, unseen = halves(args.folder)
    print(output("evolve", *against(seen), "--seconds", args.seconds, "--out", args.out), end="")
    rivals = [score(file, [other for other in unseen if other != file], "--preset", "nano") for file in seen + unseen]
    own = score(args.out / "best.red", unseen)
    rank = 1 + sum(rival > own for rival in rivals)
    print(f"against the unseen half {own:.1f}: rank {rank} beside {len(rivals)}, whose best is {max(rivals):.1f}")


def niche(args: argparse.Namespace) -> None:
    """FOLDER holds tiny warriors, and --hill those of the hill to enter, which the search does not see."""
    members = sorted(args.hill.glob("*.red"))
    known = {file.read_bytes() for file in members}
    seen = [file for file in halves(args.folder)[0] if file.read_bytes() not in known][:40]
    options = ["--preset", "diversity", "--rounds", "10", "--fitness", "discriminant", "--seconds", args.seconds]
    print(output("evolve", *against(seen), *options, "--out", args.out), end="")
    verdict = report("hill", *members, args.out / "best.red")["summary"][-1]
    print(
        f"rank {verdict['rank']} of {verdict['out_of']}; pushed off:",
        [gone["warrior"]["name"] for gone in verdict["departures"]],
    )


def tune(args: argparse.Namespace) -> None:
    """FOLDER holds tiny warriors. Random search spends the same rounds, in two ways, and keeps its best."""
    seen, unseen = halves(args.folder)
    for name in ("paper-blotter", "oneshot-pounce", "scanner-lookout"):
        file = ROOT / f"warriors/tiny/{name}.red"
        said = output("tune", file, *against(seen), "--seconds", args.seconds, "--out", args.out / name)
        budget, source = int(re.findall(r"(\d+) rounds", said)[0]), file.read_text()

        def draw(folder: str, number: int, source: str = source) -> Path:
            rng = random.Random(number)
            for constant, low, high in re.findall(r";tune (\w+) (-?\d+)\.\.(-?\d+)", source):
                source = re.sub(rf"(?m)^({constant}\s+equ\s+)\S+", rf"\g<1>{rng.randint(int(low), int(high))}", source)
            Path(folder, f"{number}.red").write_text(source)
            return Path(folder, f"{number}.red")

        final, randoms = partial(score, opponents=unseen), []
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
            for rounds in (8, 24):
                drawn = [draw(folder, number) for number in range(budget // (rounds * len(seen)))]
                scores = pool.map(lambda file, n=str(rounds): score(file, seen, "--rounds", n, "--threads", "1"), drawn)
                randoms.append(round(final(max(zip(scores, drawn, strict=True))[1]), 1))
        print(
            f"{name}, {budget} rounds: original {final(file):.1f}, tune {final(args.out / name / file.name):.1f}, random {randoms}"
        )


def lookalikes(args: argparse.Namespace) -> None:
    """Each warrior is left out in turn. The strategies mean something only if FOLDER has a subfolder for each."""
    files = sorted(args.folder.rglob("*.red"))
    found = [report("lookalikes", file, "--among", args.folder, "--preset", args.preset) for file in files]
    right = sum(guess["strategy"] == file.parent.name for guess, file in zip(found, files, strict=True))
    named = sum(guess["strategy"] is not None for guess in found)
    print(f"by behaviour: named {named} of {len(files)}, and {right} rightly")
    hill = report("hill", "--preset", args.preset, "--rounds", "40", "--slots", "1000", *files)
    file_of = {row["id"]: files[int(row["id"].replace("-", ""), 16) - 1] for row in hill["warriors"]}
    right = sum(file_of[row["id"]].parent == file_of[row["nearest1"]].parent for row in hill["warriors"])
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
    return [text.strip().lower() for text in re.findall(rf"(?im)^;{word}(.*)", file.read_text("latin-1"))]


def claimed_strategy(file: Path) -> str | None:
    """The only one that it names. A clear is mostly a warrior's last phase, and a switcher acts as one of its roles."""
    text = " ".join(comments(file, "strategy"))
    named = [strategy for strategy, words in KEYWORDS.items() if re.search(words, text)]
    return named[0] if len(named) == 1 and named[0] not in ("clear", "switcher") else None


def family(strategy: str) -> str:
    return "scanner" if strategy == "oneshot" else strategy


def strategies(args: argparse.Namespace) -> None:
    """FOLDER has a subfolder of published warriors for each hill. Those in --hill are left out."""
    left_out = {name for file in args.hill.rglob("*.red") for name in comments(file, "name")}
    verdicts: list[list[bool | None]] = [[], []]
    for preset, starters in (("94nop", "94"), ("94", "94"), ("88", "88"), ("tiny", "tiny"), ("nano", "nano")):
        labelled = args.out / preset
        for file in (ROOT / "warriors" / starters).glob("*.red"):
            if (label := file.name.split("-")[0]) != "evolved":
                (labelled / label).mkdir(parents=True, exist_ok=True)
                shutil.copy(file, labelled / label)
        for file in sorted((args.folder / preset).glob("*.red")):
            claim = claimed_strategy(file)
            if claim and left_out.isdisjoint(comments(file, "name")[:1]):
                guess = report("lookalikes", file, "--among", labelled, "--preset", preset)["strategy"]
                verdicts[sum(file.name.encode()) % 2].append(family(guess) == family(claim) if guess else None)
    for half, found in zip(("used to set the thresholds", "held out"), verdicts, strict=True):
        print(f"{half}: named {len(found) - found.count(None)} of {len(found)}, and {found.count(True)} rightly")


def compose(args: argparse.Namespace) -> None:
    """FOLDER holds opponents for the 94 hill."""
    for brain in sorted((ROOT / "warriors/brains").glob("*.brain")):
        args.out.mkdir(exist_ok=True)
        warrior = args.out / f"{brain.stem}.red"
        warrior.write_text(output("compose", brain))
        roles = [brain.parent / file for file in re.findall(r"(?m)^role \w+ += (\S+)", brain.read_text())]
        print(
            ", ".join(f"{file.stem} {score(file, [args.folder], '--preset', '94'):.1f}" for file in (warrior, *roles))
        )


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
