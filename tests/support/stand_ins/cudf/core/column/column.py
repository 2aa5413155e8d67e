import contextlib


class ColumnBase:
    @classmethod
    def create(cls, col, dtype, validate=True):
        column = cls()
        column.plc_column, column.dtype, column.null_count = col, dtype, col.array.null_count
        return column

    def __len__(self):
        return len(self.plc_column.array)

    def access(self, **kwargs):
        return contextlib.nullcontext()

    def to_arrow(self):
        return self.plc_column.array
