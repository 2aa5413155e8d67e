"""Opens a DuckDB database with the extension loaded, and gives that the built-in names."""

import re
import warnings
from pathlib import Path
from typing import Any

from harrow import _core
from harrow._hosts.duckdb_macros import macros

# The first version whose regex functions Harrow knows, and the first that it does not. Earlier
# ones take time exponential in the depth of nested macros.
_VERSIONS = (1, 4, 3), (2, 1, 0)
_UNSIGNED = "allow_unsigned_extensions"


def extension_path() -> Path:
    """The file that DuckDB's `LOAD` takes."""
    return Path(_core.__file__).with_name("harrow.duckdb_extension")


def _load_statement() -> str:
    path = str(extension_path()).replace("'", "''")
    return f"LOAD '{path}';"


def shell_script() -> str:
    """SQL that does in `duckdb -unsigned` what `connect` does."""
    return "\n".join([_load_statement(), f"SET {_UNSIGNED} = false;", *macros().values(), ""])


def has_extension(connection: Any) -> bool:
    query = "FROM duckdb_extensions() WHERE extension_name = 'harrow' AND loaded"
    return bool(connection.execute(query).fetchall())


def _open_loaded(duckdb: Any, arguments: dict[str, Any], config: dict[str, Any]) -> Any:
    """Unsigned extensions are allowed only while this one loads, unless the caller wants them."""
    connection = duckdb.connect(**arguments, config={**config, _UNSIGNED: True})
    try:
        connection.execute(_load_statement()).fetchall()
        if str(config.get(_UNSIGNED)).lower() not in ("true", "1"):
            connection.execute(f"SET {_UNSIGNED} = false").fetchall()
    except BaseException:
        connection.close()
        raise
    return connection


def _take_names(connection: Any) -> None:
    query = "SELECT lower(function_name) FROM duckdb_functions() WHERE NOT internal"
    users_own = {name for (name,) in connection.execute(query).fetchall()}
    for name, statement in macros().items():
        if name not in users_own:
            connection.execute(statement).fetchall()


def connect(
    database: Any = ":memory:", read_only: bool = False, config: dict[str, Any] | None = None
) -> Any:
    """As `duckdb.connect`, with Harrow behind the `regexp_*` functions, and its own `harrow_*`.

    Nothing is written to the database. Where the extension cannot be loaded, the connection is a
    plain one, and a warning says why.
    """
    import duckdb

    arguments, config = {"database": database, "read_only": read_only}, config or {}
    version = tuple(map(int, re.findall(r"\d+", duckdb.__version__)[:3]))
    reason = f"version {duckdb.__version__} is not one that Harrow knows"
    connection = None
    if _VERSIONS[0] <= version < _VERSIONS[1]:
        try:
            connection = _open_loaded(duckdb, arguments, config)
        except duckdb.Error as error:
            reason = str(error)
    if connection is None:
        connection = duckdb.connect(**arguments, config=config)
        if not has_extension(connection):
            warnings.warn(f"this DuckDB connection is without Harrow: {reason}", stacklevel=2)
            return connection
    _take_names(connection)
    return connection
