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

from common import (
    COREHILL,
    MAIL_CONFIG,
    NO_LIMITS,
    ROOT,
    TINY_OPTIONS,
    Server,
    Words,
    seconds,
    serve,
    time_command,
    warriors_that_assemble,
)

USUAL_SLOTS = 20
TABS = "map discriminants distances matrix history hall-of-fame feed.atom classic.txt".split()
# In a command, this stands for a path that no earlier run has written to.
NEW_PATH = "NEW_PATH"

# What to time, by its name in the report.
Features = dict[str, Callable[[], object]]

unique_numbers = itertools.count(1)


def get_uncached(server: Server, path: str) -> None:
    separator = "&" if "?" in path else "?"
    server.call(f"{path}{separator}fresh={next(unique_numbers)}")


def send_form(server: Server, source: bytes, intent: str) -> None:
    fields = {"hill": b"hill", "source": source, "intent": intent.encode(), "test": b"on"}
    part = b'--edge\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n'
    body = b"".join(part % (name.encode(), value) for name, value in fields.items()) + b"--edge--\r\n"
    server.call("/submit", body, {"Content-Type": "multipart/form-data; boundary=edge"})


def challenge_by_form(server: Server, source: bytes) -> None:
    send_form(server, source, "submit")
    server.wait_until_idle(pause_seconds=0.002)


def mail_and_wait_for_reply(server: Server, outbox: Path, body: bytes) -> None:
    def count_replies() -> int:
        return len(list(outbox.glob("*")))

    before = count_replies()
    server.mail(f"a{next(unique_numbers)}@example.org", body)
    while count_replies() == before:
        time.sleep(0.001)


def wait_for_what_if(server: Server, slots: int) -> None:
    """The slots vary, so that no answer is known already."""
    other_slots = min(slots, 100) - next(unique_numbers) % 10
    while not server.json(f"/api/hills/hill/what-if?rule=score&slots={other_slots}")["hill"]:
        pass


def sign_in(server: Server) -> None:
    form = urlencode({"name": "Ann", "password": "a"}).encode()
    server.call("/account/sign-in", form, {"Content-Type": "application/x-www-form-urlencoded"})


def get_account_by_password(server: Server) -> None:
    credentials = base64.b64encode(b"Ann:a").decode()
    server.call("/api/account", headers={"Authorization": f"Basic {credentials}"})


def requests(server: Server, data: Path, challenger: Path, slots: int) -> Features:
    source = challenger.read_bytes()
    mail = partial(mail_and_wait_for_reply, server, data / "outbox")
    url = f"http://{server.address}"
    submit: Words = [COREHILL, "submit", challenger, "--test", "--hill", "hill", "--server", url]
    return {
        "form: challenge": partial(challenge_by_form, server, source),
        "API: challenge": partial(server.challenge, "hill", source, "test=true"),
        "mail: challenge": partial(mail, b";redcode-hill test\n" + source),
        "command: submit": partial(time_command, submit),
        "form: check": partial(send_form, server, source, "check"),
        "API: check": partial(server.call, "/api/hills/hill/checks", source),
        "mail: ;test": partial(mail, b";redcode-hill\n;test\n" + source),
        "form: try": partial(send_form, server, source, "try"),
        "API: trial": partial(server.call, "/api/hills/hill/trials", source),
        "mail: ;status": partial(mail, b";status hill"),
        "API: what if": partial(wait_for_what_if, server, slots),
        "form: sign in": partial(sign_in, server),
        "API: account, by password": partial(get_account_by_password, server),
    }


def pages(server: Server, challenge_id: str, slots: int) -> Features:
    members = server.json("/api/hills/hill")["warriors"]
    king = members[0]["id"]
    pair = f"a={king}&b={members[1]['id']}"
    paths_by_name = {
        "page: a verdict": f"/challenges/{challenge_id}",
        "page: a warrior": f"/warriors/{king}",
        "page: compare": f"/compare?{pair}",
        "API: rounds": f"/api/rounds?{pair}",
        "API: a recording": f"/api/rounds/250?{pair}",
        "API: lookalikes": f"/api/warriors/{king}/lookalikes",
    }
    other_paths = [
        "/",
        "/queue",
        "/submit",
        "/authors/Ann",
        "/hills/hill",
        f"/hills/hill?turn={slots // 2}",
        *(f"/hills/hill/{tab}" for tab in TABS),
        "/api/hills/hill",
        "/api/hills/hill/turns",
        "/api/hills/hill/tables/matrix?format=csv",
    ]
    for path in other_paths:
        # The name leaves out a query's value, so that it is the same at both sizes.
        paths_by_name[f"GET {path.split('=')[0]}"] = path
    return {name: partial(get_uncached, server, path) for name, path in paths_by_name.items()}


def run_corehill(folder: Path, arguments: Words) -> None:
    words = [folder / f"out{next(unique_numbers)}" if word == NEW_PATH else word for word in arguments]
    time_command([COREHILL, *words])


def commands(folder: Path, challenger: Path, scale: int) -> Features:
    members = folder / "warriors"
    data = folder / "data"
    stone = ROOT / "warriors/tiny/stone-cobble.red"
    paper = ROOT / "warriors/tiny/paper-confetti.red"
    search: Words = ["--against", members, "--out", NEW_PATH]
    arguments_by_name: dict[str, Words] = {
        "mars": ["mars", "-bk", "-r", str(250 * scale), *TINY_OPTIONS, challenger, stone],
        "mars --trace": ["mars", "-bkf", "--trace", "-r", str(scale), *TINY_OPTIONS, paper, paper],
        "bench": ["bench", "--preset", "diversity", challenger, "--against", members],
        "hill": ["hill", "--rounds", "25", members],
        "lookalikes": ["lookalikes", "--preset", "tiny", challenger, "--among", members],
        "compose": ["compose", ROOT / "warriors/brains/opportunist.brain"],
        "evolve, 3 steps": ["evolve", "--preset", "tiny", "--rounds", "10", "--steps", "3", *search],
        "tune, 10 steps": ["tune", paper, "--steps", "10", *search],
        "admin verify --sample 2": ["admin", "verify", "hill", "--sample", "2", "--data", data],
        "admin backup": ["admin", "backup", NEW_PATH, "--data", data],
    }
    return {name: partial(run_corehill, folder, arguments) for name, arguments in arguments_by_name.items()}


def write_members(folder: Path, files: list[Path], slots: int) -> None:
    """A file may be used again. Its copies differ in a comment, so that an import takes them all."""
    folder.mkdir()
    shuffled = random.sample(files, len(files))
    for number in range(slots):
        source = shuffled[number % len(shuffled)].read_bytes()
        (folder / f"{number:03}.red").write_bytes(b"; %d\n" % number + source)


def write_challenger(file: Path, scale: int) -> None:
    comments = b"; A line of comment, as published warriors have many.\n" * 200 * scale
    _redcode_line, rest = (ROOT / "warriors/tiny/stone-gravel.red").read_bytes().split(b"\n", 1)
    file.write_bytes(comments + rest)


def measure(folder: Path, files: list[Path], scale: int) -> dict[str, float]:
    """The seconds that each feature takes. For all but the import and the start, that is the median of three."""
    slots = USUAL_SLOTS * scale
    config = f'{NO_LIMITS}{MAIL_CONFIG}[hills.hill]\npreset = "diversity"\nslots = {slots}\n'
    data = folder / "data"
    challenger = folder / "challenger.red"
    write_members(folder / "warriors", files, slots)
    write_challenger(challenger, scale)

    times = {}
    with serve(folder, config) as server:
        times["import"] = time_command([COREHILL, "import", "--public", "--data", data, "hill", folder / "warriors"])
        server.challenge("hill", b"jmp 0\n;author Ann\n;password a\n")
        challenge = server.challenge("hill", challenger.read_bytes(), "public=true")
        features = requests(server, data, challenger, slots)
        features |= pages(server, challenge["id"], slots)
        features |= commands(folder, challenger, scale)
        for name, work in features.items():
            times[name] = statistics.median(seconds(work) for _ in range(3))

    start = time.perf_counter()
    with serve(folder, config):
        times["serve, to listening"] = time.perf_counter() - start
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warriors", type=Path, default=ROOT / "warriors/tiny", help="for a core of 800")
    args = parser.parse_args()
    files = warriors_that_assemble(args.warriors, TINY_OPTIONS)
    with tempfile.TemporaryDirectory() as folder:
        usual = measure(Path(folder), files, scale=1)
    with tempfile.TemporaryDirectory() as folder:
        large = measure(Path(folder), files, scale=10)
    print(f"{'milliseconds':48}{'usual':>10}{'ten times':>10}")
    for name in usual:
        print(f"{name:48}{1000 * usual[name]:10.1f}{1000 * large[name]:10.1f}")


if __name__ == "__main__":
    main()
