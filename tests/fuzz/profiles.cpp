// The profile readers, the join and the views.
// Input: one file, or a profile and a report with a line "--ncu" between them.
#include "harrow/profile/views.hpp"
#include "memory_file.hpp"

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
    require_printable(runs.why(0));
  });
}
