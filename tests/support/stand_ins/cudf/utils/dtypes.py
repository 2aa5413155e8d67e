def dtype_from_pylibcudf_column(col):
    return col.array.type


def get_dtype_of_same_kind(source_dtype, target_dtype):
    return target_dtype
