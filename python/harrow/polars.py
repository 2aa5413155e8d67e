"""`Expr.harrow` and `Series.harrow` for Polars. They are there once both are imported."""

from typing import Any

import polars as pl

from harrow._accessor import Accessor, Call


class ExpressionAccessor(Accessor):
    """Harrow's operations as expressions, for eager, lazy and streaming queries."""

    def _apply(self, call: Call) -> Any:
        dtype = pl.Series(call.empty_result()).dtype
        return self._column.map_batches(call, return_dtype=dtype, is_elementwise=True)


pl.api.register_expr_namespace("harrow")(ExpressionAccessor)
pl.api.register_series_namespace("harrow")(Accessor)
