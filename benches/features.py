"""Times each feature through each interface: on a usual hill and source, and on ones ten times the size.

The warriors are drawn anew for each run. Pages are timed as they are first made, and not from the cache.
"""

import argparse
import base64
import itertools
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from common import COREHILL, NO_LIMITS, ROOT, Server, Words, assembling, run, seconds, serve

TINY = "-s 800 -p 800 -c 8000 -l 20".split()
TABS = "map discriminants distances matrix history hall-of-fame feed.atom classic.txt".split()
AUTHOR = b"\n;author Ann\n;password a\n"

Features = dict[str, Callable[[], object]]
numbers = itertools.count(1)


def site(server: Server, data: Path, file: Path, slots: int) -> Features:
    source = file.read_bytes()

    def page(path: str) -> bytes:
        return server.call(f"{path}{'&' if '?' in path else '?'}fresh={next(numbers)}")

    def form(intent: str) -> None:
        fields = {"hill": b"hill", "source": source, "intent": intent.encode(), "test": b"on"}
        part = b'--edge\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n'
        body = b"".join(part % (name.encode(), value) for name, value in fields.items()) + b"--edge--\r\n"
        server.call("/submit", body, {"Content-Type": "multipart/form-data; boundary=edge"})

    def mail(body: bytes) -> None:
        """From the request to the reply in the outbox."""
        before = len(list(data.glob("outbox/*")))
        server.call("/mail/raw", b"From: a%d@example.org\n\n%s" % (next(numbers), body), {"Authorization": "Bearer s"})
        while len(list(data.glob("outbox/*"))) == before:
            time.sleep(0.001)

    def what_if() -> None:
        query = f"rule=score&slots={min(slots, 100) - next(numbers) % 10}"
        while not server.json(f"/api/hills/hill/what-if?{query}")["hill"]:
            pass

    def submit_form() -> None:
        form("submit")
        server.wait_until_idle(0.002)

    server.challenge("hill", b"jmp 0" + AUTHOR)
    verdict = server.challenge("hill", source, "public=true")
    king, second = (member["id"] for member in server.json("/api/hills/hill")["warriors"][:2])
    pair, basic = f"a={king}&b={second}", {"Authorization": "Basic " + base64.b64encode(b"Ann:a").decode()}
    sign_in = urlencode({"name": "Ann", "password": "a"}).encode()
    pages = ["/", "/queue", "/submit", "/authors/Ann", "/hills/hill", f"/hills/hill?turn={slots // 2}"]
    pages += [f"/hills/hill/{tab}" for tab in TABS]
    pages += ["/api/hills/hill", "/api/hills/hill/turns", "/api/hills/hill/tables/matrix?format=csv"]
    named = {
        "page: a verdict": f"/challenges/{verdict['id']}",
        "page: a warrior": f"/warriors/{king}",
        "page: compare": f"/compare?{pair}",
        "API: rounds": f"/api/rounds?{pair}",
        "API: a recording": f"/api/rounds/250?{pair}",
        "API: lookalikes": f"/api/warriors/{king}/lookalikes",
    }
    named |= {f"GET {path.split('=')[0]}": path for path in pages}
    submit: Words = [COREHILL, "submit", file, "--test", "--hill", "hill", "--server", f"http://{server.address}"]
    return {
        "form: challenge": submit_form,
        "API: challenge": partial(server.challenge, "hill", source, "test=true"),
        "mail: challenge": partial(mail, b";redcode-hill test\n" + source),
        "command: submit": partial(run, submit),
        "form: check": partial(form, "check"),
        "API: check": partial(server.call, "/api/hills/hill/checks", source),
        "mail: ;test": partial(mail, b";redcode-hill\n;test\n" + source),
        "form: try": partial(form, "try"),
        "API: trial": partial(server.call, "/api/hills/hill/trials", source),
        "mail: ;status": partial(mail, b";status hill"),
        "API: what if": what_if,
        "form: sign in": partial(
            server.call, "/account/sign-in", sign_in, {"Content-Type": "application/x-www-form-urlencoded"}
        ),
        "API: account, by password": partial(server.call, "/api/account", None, basic),
        **{name: partial(page, path) for name, path in named.items()},
    }


def commands(folder: Path, file: Path, scale: int) -> Features:
    def command(*words: str | Path) -> Callable[[], object]:
        return lambda: run([COREHILL, *(folder / f"out{next(numbers)}" if word == "OUT" else word for word in words)])

    others, data = folder / "warriors", folder / "data"
    stone, paper = ROOT / "warriors/tiny/stone-cobble.red", ROOT / "warriors/tiny/paper-confetti.red"
    return {
        "mars": command("mars", "-bk", "-r", str(250 * scale), *TINY, file, stone),
        "mars --trace": command("mars", "-bkf", "--trace", "-r", str(scale), *TINY, paper, paper),
        "bench": command("bench", "--preset", "diversity", file, "--against", others),
        "hill": command("hill", "--rounds", "25", others),
        "lookalikes": command("lookalikes", "--preset", "tiny", file, "--among", others),
        "compose": command("compose", ROOT / "warriors/brains/opportunist.brain"),
        "evolve, 3 steps": command(
            "evolve", "--preset", "tiny", "--rounds", "10", "--against", others, "--steps", "3", "--out", "OUT"
        ),
        "tune, 10 steps": command("tune", paper, "--against", others, "--steps", "10", "--out", "OUT"),
        "admin verify --sample 2": command("admin", "verify", "hill", "--sample", "2", "--data", data),
        "admin backup": command("admin", "backup", "OUT", "--data", data),
    }


def measure(files: list[Path], scale: int) -> dict[str, float]:
    """Seconds, as the median of three."""
    slots, files = 20 * scale, random.sample(files, len(files))
    config = f'{NO_LIMITS}[mail]\nsecret = "s"\n[hills.hill]\npreset = "diversity"\nslots = {slots}\n'
    with tempfile.TemporaryDirectory() as name:
        folder, file = Path(name), Path(name, "challenger.red")
        (folder / "warriors").mkdir()
        for number, member in zip(range(slots), itertools.cycle(files)):
            (folder / f"warriors/{number:03}.red").write_bytes(b"; %d\n" % number + member.read_bytes())
        comments = b"; A line of comment, as published warriors have many.\n" * 200 * scale
        file.write_bytes(comments + (ROOT / "warriors/tiny/stone-gravel.red").read_bytes().split(b"\n", 1)[1])
        with serve(folder, config) as server:
            times = {
                "import": run([COREHILL, "import", "--public", "--data", folder / "data", "hill", folder / "warriors"])
            }
            features = site(server, folder / "data", file, slots) | commands(folder, file, scale)
            times |= {name: statistics.median(seconds(work) for _ in range(3)) for name, work in features.items()}
        start = time.perf_counter()
        with serve(folder, config):
            return times | {"serve, to listening": time.perf_counter() - start}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warriors", type=Path, default=ROOT / "warriors/tiny", help="for a core of 800")
    files = assembling(parser.parse_args().warriors, TINY)
    usual, large = measure(files, 1), measure(files, 10)
    print(f"{'milliseconds':48}{'usual':>10}{'ten times':>10}")
    for name, figure in usual.items():
        print(f"{name:48}{1000 * figure:10.1f}{1000 * large[name]:10.1f}")


if __name__ == "__main__":
    main()
