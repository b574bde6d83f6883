"""Heads an instrumented twin. instrument.py writes the calls to it, and trace.rs reads its record.

All of it is one function, which takes the built-ins that it needs before the script can hide them.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Test = Callable[[object, object], object]


def _whittle_start(modules: "list[str]") -> "tuple[object, ...]":
    import atexit
    import os
    import time
    from _struct import pack, unpack
    from builtins import abs, enumerate, getattr, int, len, setattr, str, sum, type  # noqa: UP029

    record = os.open("whittle-probe.log", os.O_RDWR | getattr(os, "O_BINARY", 0))
    budget, mutant, blocks, sites = unpack("4q", os.read(record, 32))
    chosen: int = mutant
    hits = [0] * blocks
    outcomes = [0] * (3 * sites)
    closest: dict[int, tuple[int, int, int]] = {}
    leave, write = os._exit, os.write
    wide = 1 << 63

    def report() -> None:
        words = [sum(hits)]
        for edge, count in enumerate(hits + outcomes):
            if count:
                words += (edge, count)
        words.append(-1)
        for site, (_, left, right) in closest.items():
            words += (site, left, right)
        words.append(-1)
        write(record, pack(f"{len(words)}q", *words))

    def report_and_leave(code: int) -> None:
        report()
        leave(code)

    def check_budget() -> None:
        if sum(hits) > budget:
            report_and_leave(1)

    def hit(block: int) -> None:
        hits[block] += 1
        if not hits[block] & 1023:
            check_budget()

    def meets(number: int, differs: object) -> bool:
        """mutants.rs says what the blocks of a mutant count."""
        hit(2 * number)
        if differs:
            hits[2 * number + 1] += 1
            return number == chosen
        return False

    def force(number: int, value: bool) -> bool:
        """Mutant `number` makes the value false, and the next one makes it true."""
        return value ^ meets(number, value) ^ meets(number + 1, not value)

    def compare(site: int, test: "Test", left: object, right: object) -> object:
        if type(left) is int and type(right) is int:
            outcomes[3 * site + (left >= right) + (left > right)] += 1
            distance = abs(left - right)
            is_closer = site not in closest or distance < closest[site][0]
            if is_closer and -wide <= left < wide and -wide <= right < wide:
                closest[site] = distance, left, right
        elif type(left) is str and type(right) is str:
            outcomes[3 * site + (left >= right) + (left > right)] += 1
        return test(left, right)

    # Clocks and entropy are the same on every run. A step counts as 50 ns.
    if "time" in modules:
        for clock in ("time", "perf_counter", "monotonic", "process_time"):
            setattr(time, clock, lambda: sum(hits) * 50e-9)
            setattr(time, clock + "_ns", lambda: sum(hits) * 50)
    if "random" in modules:
        __import__("random").seed(0)

    setattr(os, "_exit", report_and_leave)  # noqa: B010
    atexit.register(report)
    return hits, hit, check_budget, compare, meets, force
