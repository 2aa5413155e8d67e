"""`Expr.harrow` and `Series.harrow` for Polars. They are there once both are imported."""

import functools
from typing import Any

import polars as pl

from harrow._accessor import Accessor, Call, CallByRow


def _match_by_row(call: CallByRow, both: pl.Series) -> Any:
    texts, patterns = both.struct.unnest()
    return call.given(patterns)(texts)


class ExpressionAccessor(Accessor):
    """Harrow's operations as expressions, for eager, lazy and streaming queries."""

    def _apply(self, call: Call) -> Any:
        dtype = pl.Series(call.empty_result()).dtype
        return self._column.map_batches(call, return_dtype=dtype, is_elementwise=True)

    def _is_column(self, pattern: object) -> bool:
        return isinstance(pattern, pl.Expr | pl.Series)

    def _apply_by_row(self, call: CallByRow, patterns: Any) -> Any:
        dtype = pl.Series(call.given(pl.Series([], dtype=pl.String)).empty_result()).dtype
        both = pl.struct(text=self._column, pattern=patterns)
        function = functools.partial(_match_by_row, call)
        result = both.map_batches(function, return_dtype=dtype, is_elementwise=True)
        name = self._column.meta.output_name(raise_if_undetermined=False)
        return result.name.keep() if name is None else result.alias(name)


pl.api.register_expr_namespace("harrow")(ExpressionAccessor)
pl.api.register_series_namespace("harrow")(Accessor)
