"""The licences of the crates and fonts in an executable, which must travel with it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from targets import Target

LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice|unlicense", re.IGNORECASE)
RUST = "The executable holds Rust's standard library (MIT OR Apache-2.0), and the crates below."
GLIBC = (
    "It is linked statically with the GNU C Library (LGPL-2.1-or-later), whose source is at\n"
    "https://sourceware.org/glibc/. To link it with another copy, build Whittle from its source."
)


def of_dependencies(metadata: dict[str, Any], target: Target) -> str:
    """`metadata` is what `cargo metadata` prints."""
    crates = linked_crates(metadata)
    holders: dict[str, list[str]] = {}
    for crate in crates:
        for path in sorted(Path(crate["manifest_path"]).parent.rglob("*")):
            if LICENCE_FILE.match(path.name) and path.is_file() and path.suffix != ".rs":
                text = path.read_text(encoding="utf-8", errors="replace").strip()
                holders.setdefault(text, []).append(crate["name"])
    parts = [RUST, GLIBC] if target.triple.endswith("linux-gnu") else [RUST]
    parts.append("\n".join(f"{it['name']} {it['version']}: {it['license']}" for it in crates))
    parts += [f"==== {', '.join(names)}\n\n{text}" for text, names in holders.items()]
    return "\n\n".join(parts) + "\n"


def linked_crates(metadata: dict[str, Any]) -> list[dict[str, Any]]:
    """All but Whittle's own, and those that only its tests or build scripts use."""
    nodes = {node["id"]: node for node in metadata["resolve"]["nodes"]}
    reached, waiting = set(), [metadata["resolve"]["root"]]
    while waiting:
        for dependency in nodes[waiting.pop()]["deps"]:
            is_linked = any(it["kind"] is None for it in dependency["dep_kinds"])
            if is_linked and dependency["pkg"] not in reached:
                reached.add(dependency["pkg"])
                waiting.append(dependency["pkg"])
    return [it for it in metadata["packages"] if it["id"] in reached and it["source"]]
