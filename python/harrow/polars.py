"""`Expr.harrow` and `Series.harrow` for Polars. They are there once both are imported."""

import functools
from collections.abc import Sequence
from typing import Any

import polars as pl

from harrow._accessor import Accessor, Call, CallByRow


def _match_by_row(call: CallByRow, columns: Sequence[pl.Series]) -> Any:
    texts, patterns = columns
    if len(patterns) == 1:  # a literal stands for every row
        patterns = patterns.new_from_index(0, len(texts))
    elif len(texts) == 1:
        texts = texts.new_from_index(0, len(patterns))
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
        return pl.map_batches(
            [self._column, pl.lit(patterns) if isinstance(patterns, pl.Series) else patterns],
            functools.partial(_match_by_row, call),
            return_dtype=dtype,
            is_elementwise=True,
        )


pl.api.register_expr_namespace("harrow")(ExpressionAccessor)
pl.api.register_series_namespace("harrow")(Accessor)
