#include "files/read/int96.hpp"

#include <parquet/column_reader.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include <cstdlib>
#include <span>
#include <vector>

#include "files/io/errors.hpp"

namespace harrow::files {
namespace {

constexpr std::int64_t kValuesAtOnce = 4096;
/// On either side of 1970.
constexpr std::int64_t kDaysInNanoseconds = INT64_MAX / parquet::kNanosecondsPerDay - 1;

struct Survey {
  void read(parquet::Int96Reader& column) {
    while (column.HasNext()) {
      std::int64_t count = 0;
      column.ReadBatch(kValuesAtOnce, definitions.data(), repetitions.data(), times.data(), &count);
      for (const parquet::Int96& time : std::span(times).first(count)) {
        const std::uint64_t nanoseconds = std::uint64_t{time.value[1]} << 32 | time.value[0];
        has_nanoseconds |= nanoseconds % 1000 != 0;
        has_far_days |=
            std::abs(time.value[2] - parquet::kJulianToUnixEpochDays) > kDaysInNanoseconds;
      }
    }
  }

  std::vector<parquet::Int96> times = std::vector<parquet::Int96>(kValuesAtOnce);
  std::vector<std::int16_t> definitions = std::vector<std::int16_t>(kValuesAtOnce);
  std::vector<std::int16_t> repetitions = definitions;
  bool has_nanoseconds = false;
  bool has_far_days = false;
};

}  // namespace

arrow::TimeUnit::type unit_for_int96(parquet::ParquetFileReader& file, const std::string& name) {
  const parquet::FileMetaData& footer = *file.metadata();
  Survey survey;
  try {
    for (int column = 0; column < footer.num_columns(); ++column) {
      if (footer.schema()->Column(column)->physical_type() != parquet::Type::INT96) continue;
      for (int group = 0; group < footer.num_row_groups(); ++group)
        survey.read(static_cast<parquet::Int96Reader&>(*file.RowGroup(group)->Column(column)));
    }
  } catch (const parquet::ParquetException& error) {
    fail(name, error.what());
  }
  if (survey.has_nanoseconds && survey.has_far_days) {
    fail(name,
         "its INT96 times have both nanoseconds and years outside 1677 to 2262, which no type of "
         "Arrow's holds together: save them as microseconds");
  }
  return survey.has_nanoseconds ? arrow::TimeUnit::NANO : arrow::TimeUnit::MICRO;
}

}  // namespace harrow::files
