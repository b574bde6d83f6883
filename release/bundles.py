"""The two forms of a release: an archive to unpack, and a wheel for pip or uv.

maturin writes such wheels too, but only of an executable that it has just compiled.
"""

from __future__ import annotations

import base64
import gzip
import hashlib
import io
import stat
import tarfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from targets import Target

# On PyPI, `whittle` is another project, which an upgrade would install in this one's place.
DISTRIBUTION = "whittle_contest"


@dataclass(frozen=True)
class Release:
    version: str
    summary: str
    licence: str
    target: Target
    program: bytes
    papers: dict[str, bytes]


@dataclass(frozen=True)
class Member:
    path: str
    content: bytes
    mode: int = 0o644


def write_archive(release: Release, out: Path) -> Path:
    target = release.target
    members = [Member(target.executable_name, release.program, 0o755)]
    members += [Member(name, text) for name, text in release.papers.items()]
    stem = f"whittle-{release.version}-{target.system}-{target.processor}"
    if target.system == "windows":
        return write_zip(out / f"{stem}.zip", members)
    path = out / f"{stem}.tar.gz"
    with (
        gzip.GzipFile(path, "wb", compresslevel=6, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as archive,
    ):
        for member in members:
            entry = tarfile.TarInfo(f"{stem}/{member.path}")
            entry.size, entry.mode = len(member.content), member.mode
            archive.addfile(entry, io.BytesIO(member.content))
    return path


def write_wheel(release: Release, out: Path) -> Path:
    stem = f"{DISTRIBUTION}-{release.version}"
    info = f"{stem}.dist-info"
    platforms = release.target.wheel_platforms
    metadata = [
        "Metadata-Version: 2.4",
        f"Name: {DISTRIBUTION.replace('_', '-')}",
        f"Version: {release.version}",
        f"Summary: {release.summary}",
        f"License-Expression: {release.licence}",
        *(f"License-File: {name}" for name in release.papers),
    ]
    wheel = [
        "Wheel-Version: 1.0",
        "Generator: whittle",
        "Root-Is-Purelib: false",
        *(f"Tag: py3-none-{platform}" for platform in platforms),
    ]
    members = [
        Member(f"{stem}.data/scripts/{release.target.executable_name}", release.program, 0o755),
        *(Member(f"{info}/licenses/{name}", text) for name, text in release.papers.items()),
        Member(f"{info}/METADATA", lines(metadata)),
        Member(f"{info}/WHEEL", lines(wheel)),
    ]
    record = [*map(record_of, members), f"{info}/RECORD,,"]
    members.append(Member(f"{info}/RECORD", lines(record)))
    return write_zip(out / f"{stem}-py3-none-{'.'.join(platforms)}.whl", members)


def lines(texts: list[str]) -> bytes:
    return "".join(f"{text}\n" for text in texts).encode()


def record_of(member: Member) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(member.content).digest())
    return f"{member.path},sha256={digest.decode().rstrip('=')},{len(member.content)}"


def write_zip(path: Path, members: list[Member]) -> Path:
    with zipfile.ZipFile(path, "w") as archive:
        for member in members:
            entry = zipfile.ZipInfo(member.path)
            entry.create_system = 3  # Unix, whose modes these are
            entry.external_attr = (stat.S_IFREG | member.mode) << 16
            archive.writestr(entry, member.content, zipfile.ZIP_DEFLATED)
    return path
