"""The warm host for Python 3 and PyPy; platform/unix/launcher.rs gives the protocol.

It compiles the script and imports the standard modules that it names, then forks for each case.
The host imports little itself, because every page that it holds makes each fork slower.
"""

from __future__ import annotations

import atexit
import gc
import opcode
import os
import site
import sys
from _struct import pack, unpack
from types import CodeType

REQUESTS, REPLIES = 60, 61
# PyPy cannot choose its cores.
CAN_MOVE = hasattr(os, "sched_setaffinity")

# Importing these has no effect that a case could see. `random` reseeds itself in a fork.
SAFE_TO_IMPORT = """
    array bisect calendar cmath collections contextlib copy dataclasses datetime decimal enum
    fractions functools graphlib heapq io itertools json math numpy operator queue random re
    statistics string struct threading time types typing
"""


# With any of these names, a script may need packages that no `import` of its own shows.
SIGNS_OF_PACKAGES = """
    __import__ eval exec importlib pkgutil prefix runpy site sysconfig
"""


def modules_of(code: CodeType) -> set[str]:
    names = set(SIGNS_OF_PACKAGES.split()).intersection(code.co_names)
    carried = 0
    for operation, byte in zip(code.co_code[::2], code.co_code[1::2]):
        argument = carried | byte
        carried = argument << 8 if operation == opcode.EXTENDED_ARG else 0
        if opcode.opname[operation] == "IMPORT_NAME":
            names.add(code.co_names[argument].partition(".")[0])
    inner = [part for part in code.co_consts if isinstance(part, CodeType)]
    return names.union(*map(modules_of, inner))


def set_up_site(code: CodeType) -> None:
    """The host starts with -S: installed packages' hooks can double the cost of a fork."""
    standard = set(getattr(sys, "stdlib_module_names", ())) - set(
        SIGNS_OF_PACKAGES.split()
    )
    # Python 3.15 puts flags in the argument of IMPORT_NAME.
    if standard and sys.version_info < (3, 15) and modules_of(code) <= standard:
        site.setquit()
        site.setcopyright()
        site.sethelper()
    else:
        site.main()


def import_early(names: tuple[str, ...], folder: str) -> None:
    # A plain start has not imported these two.
    already_there = set(sys.modules) - {"opcode", "types"}
    # `os.wait4` imports `resource` on first use.
    for name in {"resource", *set(SAFE_TO_IMPORT.split()).intersection(names)}:
        try:
            __import__(name)
        except ImportError:
            continue
    beside_script = {name.partition(".py")[0] for name in os.listdir(folder)}
    if beside_script & (set(sys.modules) - already_there):
        sys.exit("a module beside the script hides a standard one")


def make_forks_cheap() -> None:
    """A fork's cost is the pages that it writes to, and so has to copy."""
    threading = sys.modules.get("threading")
    if threading and threading.active_count() == 1 and sys.version_info < (3, 13):
        # This hook only forgets the parent's other threads, and there are none.
        threading._after_fork.__code__ = (lambda: None).__code__
    gc.collect()
    gc.freeze()


def reply(status: int, cpu_seconds: float, memory_kib: int, is_fit: bool) -> None:
    state = 1 + CAN_MOVE if is_fit else 0
    os.write(REPLIES, pack("4q", status, int(cpu_seconds * 1e6), memory_kib, state))


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def plug_in() -> None:
    """Opening must not wait for the other side, which may have come and gone."""
    for place, name, access in (
        (0, ".whittle-in", os.O_RDONLY),
        (1, ".whittle-out", os.O_WRONLY),
    ):
        wire = os.open(name, access | os.O_NONBLOCK)
        os.set_blocking(wire, True)
        os.dup2(wire, place)
        os.close(wire)


def keep_to(cores: tuple[int, ...]) -> None:
    """A system that refuses makes the host slower, and nothing else."""
    try:
        os.sched_setaffinity(0, cores)
    except OSError:
        return


def serve() -> list[str]:
    """Returns only in a fork, with the arguments of its case."""
    allowed = tuple(os.sched_getaffinity(0)) if CAN_MOVE else ()
    core = -1
    reply(0, 0, 0, True)
    while True:
        request = os.read(REQUESTS, 4096)
        if not request:
            os._exit(0)
        _, is_wired, asked_core = unpack("IIi", request[:12])
        if asked_core not in (-1, core):
            core = asked_core
            keep_to((core,))
        child = os.fork()
        if child == 0:
            if core != -1:
                keep_to(allowed)
            os.close(REQUESTS)
            os.close(REPLIES)
            if is_wired:
                plug_in()
            return [os.fsdecode(word) for word in request[12:].split(b"\0")[:-1]]
        _, status, usage = os.wait4(child, 0)
        reply(
            status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, not has_children()
        )


def flush_standard_streams() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()


def exit_quickly(namespace: dict[str, object]) -> None:
    """Does what a script can see of the interpreter's shutdown, at a fraction of its cost."""
    if "threading" in sys.modules and len(sys.modules["threading"]._active) > 1:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush_standard_streams()
    sys.stdout = sys.__stdout__
    # Dropping the script's objects closes the files that it left open.
    while namespace:
        namespace.popitem()
    gc.collect()
    flush_standard_streams()
    os._exit(0)


def main() -> None:
    script = sys.argv[1]
    folder = os.path.dirname(os.path.realpath(script))
    with open(script, "rb") as file:
        source = file.read()
    code = compile(source, script, "exec", dont_inherit=True)
    del sys.path[0]
    set_up_site(code)
    import_early(code.co_names, folder)
    sys.path.insert(0, folder)

    host = sys.modules["__main__"]
    module = sys.modules["__main__"] = type(sys)("__main__")
    namespace = vars(module)
    namespace.update(
        __file__=script, __builtins__=vars(host)["__builtins__"], __cached__=None
    )
    module_count = len(sys.modules)
    # Whether a finaliser runs, and what it finds, depends on a real shutdown.
    takes_shortcuts = hasattr(gc, "freeze") and b"__del__" not in source
    if takes_shortcuts:
        make_forks_cheap()

    sys.argv = [script, *serve()]
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    try:
        exec(code, namespace)  # noqa: S102
    except SystemExit as request:
        # Python takes any other object for a message and a failure, even 0.0.
        if request.code is not None and not (
            isinstance(request.code, int) and request.code == 0
        ):
            raise
    except Exception as error:  # noqa: BLE001
        # As a plain start reports it, without the host's frames.
        own = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(own), own)
        sys.exit(1)
    # Modules that the case imported may hold state that only a full shutdown puts away.
    if takes_shortcuts and len(sys.modules) == module_count:
        exit_quickly(namespace)


main()
