"""`Series.harrow` for cuDF. It is there once both cuDF and harrow are imported."""

import cudf

from harrow._accessor import Accessor


class SeriesAccessor(Accessor):
    """Harrow's operations on a cuDF Series. `extract` and `expand=True` give a DataFrame."""


cudf.api.extensions.register_series_accessor("harrow")(SeriesAccessor)
