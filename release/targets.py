"""What a release for each system promises, and the check that an executable keeps to it."""

from __future__ import annotations

import re
import struct
from dataclasses import dataclass

# The number that an executable's header gives its processor.
MACHINES = {
    ("linux", "x86_64"): 62,
    ("linux", "aarch64"): 183,
    ("windows", "x86_64"): 0x8664,
    ("macos", "x86_64"): 0x0100_0007,
    ("macos", "aarch64"): 0x0100_000C,
}
SYSTEMS = {"-linux-": "linux", "-windows-": "windows", "-apple-darwin": "macos"}

# Windows has no DLL of MinGW's, nor Visual C++'s redistributable ones.
COMPILERS_DLL = re.compile(r"lib|vcruntime|msvcp\d", re.IGNORECASE)
PT_INTERP = 3


class Unfit(Exception):
    """A target or an executable that cannot be released."""


@dataclass(frozen=True)
class Target:
    triple: str
    system: str
    processor: str

    @staticmethod
    def of(triple: str) -> Target:
        system = next((name for mark, name in SYSTEMS.items() if mark in triple), "")
        processor = triple.split("-")[0]
        if (system, processor) not in MACHINES:
            known = ", ".join(" on ".join(it) for it in MACHINES)
            raise Unfit(f"{triple} is not a Rust target for any of: {known}")
        return Target(triple, system, processor)

    @property
    def executable_name(self) -> str:
        return "whittle.exe" if self.system == "windows" else "whittle"

    @property
    def wheel_platforms(self) -> list[str]:
        if self.system == "linux":
            # A static executable asks nothing of the C library, so both families hold.
            return [f"{it}_{self.processor}" for it in ("manylinux_2_17", "musllinux_1_1")]
        if self.system == "windows":
            return ["win_amd64"]
        # The oldest systems that Rust builds for by default.
        return ["macosx_11_0_arm64" if self.processor == "aarch64" else "macosx_10_12_x86_64"]

    def check(self, program: bytes) -> None:
        if identify(program) != (self.system, MACHINES[self.system, self.processor]):
            raise Unfit(f"the executable is not for {self.triple}")
        if self.system == "linux" and names_a_loader(program):
            raise Unfit("the executable is not static; build it with -C target-feature=+crt-static")
        if self.system == "windows":
            for dll in filter(COMPILERS_DLL.match, imported_dlls(program)):
                raise Unfit(f"the executable needs {dll}, which Windows does not have")


def number(program: bytes, layout: str, offset: int) -> int:
    return int(struct.unpack_from("<" + layout, program, offset)[0])


def identify(program: bytes) -> tuple[str, int] | None:
    if program.startswith(b"\x7fELF"):
        return "linux", number(program, "H", 18)
    if program.startswith(b"MZ"):
        return "windows", number(program, "H", number(program, "I", 60) + 4)
    if program.startswith(b"\xcf\xfa\xed\xfe"):
        return "macos", number(program, "I", 4)
    return None


def names_a_loader(elf: bytes) -> bool:
    table = number(elf, "Q", 32)
    size, count = struct.unpack_from("<HH", elf, 54)
    return any(number(elf, "I", table + size * it) == PT_INTERP for it in range(count))


def imported_dlls(pe: bytes) -> list[str]:
    header = number(pe, "I", 60)
    optional_header = header + 24
    table = optional_header + number(pe, "H", header + 20)
    count = number(pe, "H", header + 6)
    # Each is a size and an address in memory, then a size and an offset in the file.
    sections = [struct.unpack_from("<4I", pe, table + 40 * it + 8) for it in range(count)]

    def offset_of(address: int) -> int:
        holders = (it for it in sections if it[1] <= address < it[1] + it[0])
        _, start, _, offset = next(holders)
        return int(address - start + offset)

    dlls = []
    entry = offset_of(number(pe, "I", optional_header + 120))
    while address := number(pe, "I", entry + 12):
        name = offset_of(address)
        dlls.append(pe[name : pe.index(0, name)].decode())
        entry += 20
    return dlls
