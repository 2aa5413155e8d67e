#pragma once

#include <arrow/type_fwd.h>
#include <parquet/type_fwd.h>

#include <string>

namespace parquet {
class ParquetFileReader;
}

namespace harrow::files {

/// INT96, in which Spark, Hive and Impala write times, has nanoseconds in any year. Arrow has those
/// only from 1677 to 2262. This reads such columns, to find a unit that loses nothing.
arrow::TimeUnit::type unit_for_int96(parquet::ParquetFileReader& file, const std::string& name);

}  // namespace harrow::files
