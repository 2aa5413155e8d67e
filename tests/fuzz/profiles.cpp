// The profile readers, the join and the views.
// Input: one file, or a profile and a report with a line "--ncu" between them.
#include "harrow/profile/views.hpp"
#include "memory_file.hpp"

namespace {

/// The runs come back from their archive with one number changed.
harrow::profile::Ensemble saved_and_damaged(const harrow::profile::Ensemble& runs,
                                            std::size_t seed) {
  harrow::profile::Table table = runs.archive();
  auto& values = table.columns[seed % table.columns.size()].values;
  values[seed % values.size()] = static_cast<std::int64_t>(seed % 5) - 1;
  const harrow::fuzz::MemoryFile file("PAR1");
  return harrow::profile::Ensemble::load({file.path()},
                                         {.read_parquet = [&](auto) { return table; }});
}

}  // namespace

void harrow::fuzz::fuzz_one(Input input) {
  using namespace harrow::profile;
  constexpr std::string_view kBeforeReport = "--ncu\n";
  const std::string_view bytes = input.rest();
  const std::size_t split = bytes.find(kBeforeReport);
  const bool has_report = split != std::string_view::npos;
  const MemoryFile file(bytes.substr(0, split));
  const MemoryFile report(has_report ? bytes.substr(split + kBeforeReport.size()) : "");
  LoadOptions options{.max_decompressed_bytes = 1 << 20};
  if (has_report) options.reports = {report.path()};

  is_accepted([&] {
    const Ensemble runs = Ensemble::load({file.path()}, options);
    write_json(runs, {}, [](std::string_view) {});
    require_printable(draw_tree(runs));
    draw_page(runs);
    require_printable(draw_tree(runs.followed_by(runs), {.other = runs.followed_by(runs)}));
    if (!runs.runs()[0]->iterations.empty()) runs.time_series();
    is_accepted([&] { draw_page(saved_and_damaged(runs, bytes.size())); });
    require_printable(runs.why(0));
  });
}
