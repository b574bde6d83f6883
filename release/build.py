#!/usr/bin/env python3
"""Builds Whittle for people with no Rust: for each target, an archive and a wheel.

Each holds one executable that needs no library beyond the system's own. Nothing is uploaded.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

import bundles
import notices
from targets import Target, Unfit

ROOT = Path(__file__).resolve().parent.parent
WINDOWS = os.environ.get("WHITTLE_WINDOWS_TARGET", "x86_64-pc-windows-gnu")
SHORT_NAMES = {"linux": "x86_64-unknown-linux-gnu", "windows": WINDOWS}


def output_of(*command: str) -> str:
    return subprocess.run(
        command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


def compile_for(target: Target, host: str, profile: str) -> Path:
    command = ["cargo", "rustc", "--locked", "--bin", "whittle", "--profile", profile]
    command += ["--message-format", "json-render-diagnostics"]
    if target.triple != host:
        command += ["--target", target.triple]
    if target.system != "macos":
        # Only the link needs it, so the libraries of an ordinary build are used again.
        command += ["--", "-C", "target-feature=+crt-static"]
    messages = map(json.loads, output_of(*command).splitlines())
    (executable,) = (it["executable"] for it in messages if it.get("executable"))
    return Path(executable)


def bundle(target: Target, executable: Path, out: Path) -> list[Path]:
    program = executable.read_bytes()
    target.check(program)
    metadata = json.loads(
        output_of(
            "cargo",
            "metadata",
            "--locked",
            "--format-version=1",
            "--filter-platform",
            target.triple,
        )
    )
    (crate,) = (it for it in metadata["packages"] if it["id"] == metadata["resolve"]["root"])
    release = bundles.Release(
        version=crate["version"],
        summary=crate["description"],
        licence=crate["license"],
        target=target,
        program=program,
        papers={
            "LICENSE": (ROOT / "LICENSE").read_bytes(),
            "THIRD-PARTY.txt": notices.of_dependencies(metadata, target).encode(),
        },
    )
    out.mkdir(parents=True, exist_ok=True)
    return [bundles.write_archive(release, out), bundles.write_wheel(release, out)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "targets",
        metavar="TARGET",
        nargs="*",
        help=f"linux, windows (now {WINDOWS}; WHITTLE_WINDOWS_TARGET changes it) "
        "or a Rust target [default: this machine's]",
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--profile", default="release", help="Cargo's profile [default: release]")
    source.add_argument("--executable", type=Path, help="bundle this file, and compile nothing")
    parser.add_argument(
        "--out", type=Path, default=ROOT / "target" / "dist", help="[default: target/dist]"
    )
    arguments = parser.parse_args()
    if arguments.executable and len(arguments.targets) > 1:
        parser.error("an executable has one target")

    try:
        host = output_of("rustc", "--print", "host-tuple").strip()
        targets = [Target.of(SHORT_NAMES.get(it, it)) for it in arguments.targets or [host]]
        for target in targets:
            executable = arguments.executable or compile_for(target, host, arguments.profile)
            print(*bundle(target, executable, arguments.out), sep="\n")
    except (Unfit, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
