#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <gmock/gmock.h>

#include <ctime>

#include "files/read/input_table.hpp"
#include "fuzz/memory_file.hpp"

namespace harrow::files {
namespace {

std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(WideCsv, NumbersARepeatedNameInLinearTime) {
  const fuzz::MemoryFile file("a_3," + repeated("a,", 20'000) + "a\n");
  const std::clock_t start = std::clock();
  const InputTable table({{file.path()}}, {.format = Format::kCsv, .delimiter = ','});
  EXPECT_LT(std::clock() - start, 4 * CLOCKS_PER_SEC);
  const std::vector<std::string> names = table.schema()->field_names();
  EXPECT_THAT(std::span(names).first(4), testing::ElementsAre("a_3", "a", "a_2", "a_4"));
  EXPECT_EQ(names.back(), "a_20002");
}

TEST(WideCsv, BoundsTheCellsOfABatchOfShortRows) {
  constexpr std::int64_t kColumns = 1024;
  constexpr std::int64_t kRows = 1500;
  const fuzz::MemoryFile file(repeated("a,", kColumns - 1) + "a\n" + repeated("1\n", kRows));
  InputTable table({{file.path()}}, {.format = Format::kCsv, .delimiter = ','});
  std::int64_t rows_read = 0;
  while (const auto rows = table.next()) {
    EXPECT_LE(rows->batch->num_rows() * kColumns, std::int64_t{kMostCellsInBatch});
    EXPECT_EQ(rows->number(0), rows_read + 2);
    rows_read += rows->batch->num_rows();
  }
  EXPECT_EQ(rows_read, kRows);
}

}  // namespace
}  // namespace harrow::files
