"""A program, with the modules that lay beside it written in."""

import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# By path. The program itself has none.
WHITTLE_SOURCES: "dict[str, str]" = {}


class WhittleModules(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> Any:
        stem = fullname.replace(".", "/")
        is_package = any(it.startswith(stem + "/") for it in WHITTLE_SOURCES)
        if is_package or stem + ".py" in WHITTLE_SOURCES:
            return ModuleSpec(fullname, self, is_package=is_package)
        return None

    def exec_module(self, module: ModuleType) -> None:
        stem = module.__name__.replace(".", "/")
        for path in (stem + "/__init__.py", stem + ".py"):
            if path in WHITTLE_SOURCES:
                module.__file__ = path
                exec(compile(WHITTLE_SOURCES[path], path, "exec"), vars(module))  # noqa: S102
                return


sys.meta_path.insert(0, WhittleModules())
exec(compile(WHITTLE_SOURCES[""], "program", "exec"))  # noqa: S102
