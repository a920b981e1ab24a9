"""Fails if files import each other in a circle, or if an offline command imports the server."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The names of the modules that lead from a crate's root to an item.
RustPath = tuple[str, ...]

COMMENT_OR_STRING = re.compile(r'//[^\n]*|\'(?:\\.|[^\'\\])\'|"(?:\\.|[^"\\])*"', re.DOTALL)
USE = re.compile(r"^\s*(pub(?:\([^)]*\))? )?use ([^;]+);", re.MULTILINE)
INLINE_PATH = re.compile(r"\b(?:crate|super)(?:::\w+)+")

OFFLINE_COMMANDS = ["bench", "compose", "evolve", "hill", "lookalikes", "tune"]
SERVER_MODULES = ["config", "store", "service", "keeper", "web", "mail"]


def expand(tree: str) -> Iterator[RustPath]:
    """Turns `a::{b, c}` into the paths `a::b` and `a::c`."""
    innermost = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    if innermost:
        items = [innermost[1] + item.strip() for item in innermost[2].split(",") if item.strip()]
        yield from expand(tree[: innermost.start()] + ",".join(items) + tree[innermost.end() :])
        return
    for path in tree.split(","):
        yield tuple(path.split(" as ")[0].strip().split("::"))


class Crate:
    def __init__(self, source: Path) -> None:
        self.files: dict[RustPath, Path] = {}
        for file in source.rglob("*.rs"):
            if file.name != "main.rs":
                parts = file.relative_to(source).with_suffix("").parts
                self.files[tuple(part for part in parts if part not in ("mod", "lib"))] = file
        self.imports: dict[RustPath, list[RustPath]] = {module: [] for module in self.files}
        self.reexports: dict[RustPath, RustPath] = {}
        for module in self.files:
            self.read(module)

    def read(self, module: RustPath) -> None:
        text = self.files[module].read_text().split("#[cfg(test)]")[0]
        text = COMMENT_OR_STRING.sub("", text)
        body = USE.sub("", text)
        for visibility, tree in USE.findall(text):
            for path in expand(tree):
                if visibility:
                    self.reexports[(*module, path[-1])] = self.absolute(module, path)
                if not visibility or re.search(rf"\b{re.escape(path[-1])}\b", body):
                    self.imports[module].append(self.absolute(module, path))
        for inline in INLINE_PATH.findall(body):
            self.imports[module].append(self.absolute(module, tuple(inline.split("::"))))
        for child in self.files:
            if child and child[:-1] == module and re.search(rf"(?<![:\w]){child[-1]}::", body):
                self.imports[module].append(child)

    def absolute(self, module: RustPath, path: RustPath) -> RustPath:
        """A path into another crate comes out as one that leads nowhere in this one."""
        if path[0] == "crate":
            return path[1:]
        if path[0] == "self":
            return module + path[1:]
        if path[0] == "super":
            return self.absolute(module[:-1], path[1:] if path[1] == "super" else ("self", *path[1:]))
        return module + path if (*module, path[0]) in self.files else ("extern", *path)

    def defining_module(self, path: RustPath) -> RustPath | None:
        if path[0] == "extern":
            return None
        length = max(length for length in range(len(path) + 1) if path[:length] in self.files)
        reexport = self.reexports.get(path[: length + 1]) if length < len(path) else None
        return self.defining_module(reexport) if reexport else path[:length]

    def graph(self) -> dict[RustPath, set[RustPath]]:
        graph = {}
        for module, paths in self.imports.items():
            targets = {self.defining_module(path) for path in paths}
            graph[module] = {target for target in targets if target is not None and target != module}
        return graph


def between_folders(graph: dict[RustPath, set[RustPath]]) -> dict[RustPath, set[RustPath]]:
    """An import counts for the two neighbours, files or folders, that it leads out of and into."""
    neighbours: dict[RustPath, set[RustPath]] = {}
    for module, targets in graph.items():
        for target in targets:
            for depth in range(min(len(module), len(target))):
                if module[depth] != target[depth]:
                    neighbours.setdefault(module[: depth + 1], set()).add(target[: depth + 1])
                    break
    return neighbours


def circles(source: Path) -> Iterator[str]:
    graph = Crate(source).graph()
    for each in (graph, between_folders(graph)):
        try:
            graphlib.TopologicalSorter(each).prepare()
        except graphlib.CycleError as error:
            modules = ["::".join(module) or "crate" for module in reversed(error.args[1])]
            yield f"a circle in {source.relative_to(ROOT)}: {' -> '.join(modules)}"
            return


def server_imports(command: str) -> Iterator[str]:
    graph = Crate(ROOT / "src").graph()
    unread = [module for module in graph if module[:2] == ("cli", command)]
    reached = set(unread)
    while unread:
        for target in graph[unread.pop()] - reached:
            reached.add(target)
            if target[0] in SERVER_MODULES:
                yield f"the offline command `{command}` imports {'::'.join(target)}"
            else:
                unread.append(target)


def main() -> None:
    faults: list[str] = []
    for source in [ROOT / "src", *sorted(ROOT.glob("crates/*/src"))]:
        faults.extend(circles(source))
    for command in OFFLINE_COMMANDS:
        faults.extend(server_imports(command))
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
