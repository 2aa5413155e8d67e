"""Temporary macros that give DuckDB's regex functions to the extension.

Most ask the extension whether it takes the arguments, and else call the built-in. For a constant
pattern DuckDB folds that choice away as it plans. A macro hides every overload of its name, so it
has them all.
"""

# For each name: the extension's function, and the parameters after the text of each overload.
_WITH_OPTIONS = ["regex", "regex, options"]
_SPLIT = ("regexp_split_to_array", _WITH_OPTIONS)
_OVERLOADS = {
    "regexp_matches": ("regexp_matches", _WITH_OPTIONS),
    "regexp_full_match": ("regexp_full_match", _WITH_OPTIONS),
    "regexp_split_to_array": _SPLIT,
    "string_split_regex": _SPLIT,
    "str_split_regex": _SPLIT,
}
# The extension makes this choice itself: calls nest deeply, and a macro's choice would double each.
_REPLACE = ["string, regex, replacement", "string, regex, replacement, options"]
# Their third argument is a group, or a list of names that gives the result's type.
_EXTRACTS = ["regexp_extract", "regexp_extract_all"]
_WITH_GROUP = ["regex", 'regex, "group" INTEGER', 'regex, "group" INTEGER, options']
_LEFT_TO_DUCKDB = ["regex, name_list", "regex, name_list, options"]


def _unchecked(arguments: str) -> str:
    """DuckDB checks a new macro as far as it can, and would refuse a parameter where it wants a
    constant. An operator on an operand of no known type ends that check.
    """
    return arguments.replace("regex", "regex || ''")


def _built_in(name: str, arguments: str) -> str:
    return f"system.main.{name}(string, {arguments})"


def _choosing(name: str, function: str, parameters: str) -> str:
    arguments = parameters.replace(" INTEGER", "")
    return (
        f"(string, {parameters}) AS CASE WHEN harrow_takes_{function}({_unchecked(arguments)}) "
        f"THEN harrow_{function}(string, {arguments}) ELSE {_built_in(name, arguments)} END"
    )


def macros() -> dict[str, str]:
    """The statement that creates each, by its name."""
    bodies = {
        name: [_choosing(name, function, parameters) for parameters in overloads]
        for name, (function, overloads) in _OVERLOADS.items()
    }
    bodies["regexp_replace"] = [f"({own}) AS harrow_regexp_replace({own})" for own in _REPLACE]
    for name in _EXTRACTS:
        bodies[name] = [_choosing(name, name, parameters) for parameters in _WITH_GROUP]
        bodies[name] += [
            f"(string, {own}) AS {_built_in(name, _unchecked(own))}" for own in _LEFT_TO_DUCKDB
        ]
    return {name: f"CREATE TEMPORARY MACRO {name}{', '.join(own)};" for name, own in bodies.items()}
