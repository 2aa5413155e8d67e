// What each operation asks of a device, as the simulator counts it.
#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "harrow/regex/grok.hpp"
#include "harrow/regex/pattern_set.hpp"
#include "regex/cuda/runtime/simulator_controls.hpp"

namespace harrow::regex::cuda {
namespace {

class Resident {
 public:
  static constexpr std::int64_t kRows = 500;

  explicit Resident(const std::string& row) {
    std::string bytes;
    std::vector<std::int32_t> offsets{0};
    while (offsets.size() <= kRows) offsets.push_back(static_cast<int>((bytes += row).size()));
    Column(offsets, bytes).copy_to(Device::kSimulated).export_to(schema_, array_);
  }
  Resident(const Resident&) = delete;
  Resident& operator=(const Resident&) = delete;
  ~Resident() {
    schema_.release(&schema_);
    array_.array.release(&array_.array);
  }

  Column column() const { return {schema_, array_}; }

 private:
  ArrowSchema schema_;
  ArrowDeviceArray array_;
};

struct Cost {
  std::int64_t launches;  // with the scans
  std::int64_t waits;
  std::int64_t scratch_by_row;  // the most bytes beside the column and the result
};

void expect_cost(Cost cost, const std::string& row,
                 const std::function<Array(const Column&)>& operation) {
  const Resident resident(row);
  SimulatorControls& controls = simulator_controls();
  controls.launches = controls.waits = controls.most_bytes_in_use = 0;
  const Array result = operation(resident.column());
  EXPECT_EQ(controls.launches, cost.launches);
  EXPECT_EQ(controls.waits, cost.waits);
  EXPECT_LE((controls.most_bytes_in_use - controls.bytes_in_use) / Resident::kRows,
            cost.scratch_by_row);
}

std::string repeated(const std::string& text, int count) {
  std::string whole;
  while (count-- > 0) whole += text;
  return whole;
}

#define EXPECT_COST(launches, waits, scratch, row, call)                                      \
  {                                                                                           \
    SCOPED_TRACE(#call);                                                                      \
    expect_cost({launches, waits, scratch}, row, [&](const Column& column) { return call; }); \
  }

TEST(Costs, OfEachOperation) {
  const std::string row = "rye=12 oat=300";
  const Pattern pair("([a-z]+)=([0-9]+)");
  const PatternSet set({{"rye"}, {"[0-9]+"}});
  EXPECT_COST(3, 2, 10, row, Pattern("oat").contains(column));
  EXPECT_COST(3, 3, 30, row, pair.contains(column));
  EXPECT_COST(2, 3, 30, row, pair.count(column));
  EXPECT_COST(4, 3, 40, row, pair.find(column));
  EXPECT_COST(12, 7, 180, row, pair.findall(column));
  EXPECT_COST(9, 5, 100, row, pair.extract(column));
  EXPECT_COST(12, 7, 180, row, pair.extract_all(column));
  EXPECT_COST(12, 7, 130, row, pair.spans(column));
  EXPECT_COST(13, 8, 200, row, pair.replace(column, "\\2"));
  EXPECT_COST(12, 7, 90, row, Pattern(" ").split(column));
  EXPECT_COST(4, 4, 4400, row, set.first(column));
  EXPECT_COST(5, 5, 4400, row, set.count_each(column));
  EXPECT_COST(16, 10, 4400, row, set.redact(column, {"#"}));
}

TEST(Costs, DoNotGrowWithTheGroups) {
  for (const int groups : {2, 20, 60}) {
    SCOPED_TRACE(groups);
    const std::string row = repeated("12 ", groups);
    const Pattern pattern("^" + repeated("([0-9]+) ", groups));
    Extractor typed(pattern);
    for (int group = 1; group <= groups; ++group)
      typed.set_type(std::to_string(group), ValueType("int"));
    EXPECT_COST(8, 4, 20 + 30 * groups, row, pattern.extract(column));
    EXPECT_COST(12, 5, 30 + 30 * groups, row, pattern.extract_all(column));
    EXPECT_COST(10, 6, 20 + 22 * groups, row, typed.extract_on_device(column));
    EXPECT_COST(17, 9, 60 + 30 * groups, row, Pattern(" ").split(column, {.expand = true}));
  }
}

TEST(Costs, OfAWebServersLog) {
  const std::string row =
      R"(192.0.2.7 - - [02/Mar/2026:08:01:07 +0000] "GET / HTTP/1.1" 200 5 "-" "curl")";
  EXPECT_COST(8, 4, 480, row, Grok().compile("^%{COMBINEDAPACHELOG}").pattern().extract(column));
}

TEST(Release, WaitsForWhatAConsumerHasQueued) {
  ArrowSchema schema;
  ArrowDeviceArray array;
  Pattern("a").count(Resident("aa").column()).export_to(schema, array);
  std::int64_t bytes_while_read = 0;
  simulator_controls().foreign_work = [&] { bytes_while_read = simulator_controls().bytes_in_use; };
  schema.release(&schema);
  array.array.release(&array.array);
  EXPECT_GE(bytes_while_read, 4 * Resident::kRows);
  EXPECT_EQ(simulator_controls().bytes_in_use, 0);
}

}  // namespace
}  // namespace harrow::regex::cuda
