"""Acts on each dataframe library, whether it is imported before harrow or after.

Importing them here instead would cost every user the time to load libraries that they do not use.
"""

import importlib
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_ACCESSORS = {
    "pandas": "harrow.pandas",
    "polars": "harrow.polars",
    "dask.dataframe": "harrow.dask",
    "cudf": "harrow.cudf",
}
_actions: dict[str, list[Callable[[str], None]]] = {}


def _register(library: str) -> None:
    try:
        importlib.import_module(_ACCESSORS[library])
    except (ImportError, AttributeError) as error:
        # The library itself must stay usable.
        warnings.warn(f"this version of {library} gets no .harrow accessor: {error}", stacklevel=1)


class _RegisteringLoader:
    """Stands in for a library's loader until the library is loaded."""

    def __init__(self, spec: ModuleSpec, loader: Loader) -> None:
        self._spec = spec
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._spec.loader = module.__loader__ = self._loader
        self._loader.exec_module(module)
        for action in _actions[self._spec.name]:
            action(self._spec.name)


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _actions:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                if spec.loader is not None:
                    spec.loader = _RegisteringLoader(spec, spec.loader)  # type: ignore[assignment]
                return spec
        return None


def when_imported(library: str, action: Callable[[str], None]) -> None:
    """Call `action` with the library's name, now or once it is imported."""
    if not _actions:
        sys.meta_path.insert(0, _Finder())
    _actions.setdefault(library, []).append(action)
    if sys.modules.get(library) is not None:
        action(library)


def register_accessors() -> None:
    for library in _ACCESSORS:
        when_imported(library, _register)
