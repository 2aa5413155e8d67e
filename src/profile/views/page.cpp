// The page is page.html with its style, its scripts and the data as JSON put in. The scripts only
// ever set names as text, and the page's policy lets it load nothing.
#include "page_source.hpp"
#include "profile/analysis/measures.hpp"
#include "profile/join/kernel_name.hpp"
#include "profile/views/json_writer.hpp"
#include "profile/views/sheets.hpp"

namespace harrow::profile {
namespace {

void write_nodes(JsonWriter& json, const Sheets& all) {
  constexpr std::string_view kKinds[] = {"region", "api", "kernel"};
  json.open('[');
  for (NodeId id = 0; id < all.tree.size(); ++id) {
    const Node& node = all.tree[id];
    json.open_row().key("label").text(all.labels[id]).key("name").text(node.name);
    json.key("parent").count(node.parent).key("depth").count(node.depth);
    json.key("kind").text(kKinds[static_cast<std::size_t>(node.kind)]).close('}');
  }
  json.close(']');
}

Value or_null(std::optional<double> number) { return number ? *number : Value{}; }

void write_traces(JsonWriter& json, std::string_view name, const std::vector<Trace>& traces) {
  json.key(name).open('[');
  for (const auto& [node, xs, ys] : traces) {
    json.open_row().key("id").count(node).key("points").open('[');
    for (std::size_t i = 0; i < xs.size(); ++i) json.open('[').value(xs[i]).value(ys[i]).close(']');
    json.close(']').close('}');
  }
  json.close(']');
}

void write_sheet(JsonWriter& json, const Sheet& sheet) {
  json.open_row().key("title").text(sheet.title).key("rows").list(sheet.rows);
  json.key("remarksTitle").text(sheet.remarks_title).key("remarks").list(sheet.remarks);
  json.key("conclusion").text(sheet.conclusion).key("runNames").list(sheet.traces.run_names);
  json.key("parameter").text(valid_utf8(sheet.traces.parameter));
  write_traces(json, "byRun", sheet.traces.by_run);
  write_traces(json, "byIteration", sheet.traces.by_iteration);
  write_traces(json, "bySize", sheet.traces.by_size);
  write_traces(json, "curves", sheet.traces.curves);
  json.key("peakBandwidth").value(or_null(sheet.peak_bandwidth));
  json.key("peakFlopRate").value(or_null(sheet.peak_flop_rate)).key("inexact").open('[');
  for (const NodeId id : sheet.rows) {
    if (sheet.is_inexact[id]) json.count(id);
  }
  json.close(']').key("columns").open('[');
  for (const SheetColumn& column : sheet.columns) {
    json.open_row()
        .key("title")
        .text(trim(concat(column.title, " ", column.subtitle)))
        .key("name")
        .text(column.name);
    json.key("time").boolean(column.is_time).key("metric").text(column.metric);
    json.key("unit")
        .text(column.unit)
        .key("leading")
        .boolean(column.is_leading)
        .key("values")
        .open('[');
    for (const double value : column.values) json.value(value);
    json.close(']').close('}');
  }
  json.close(']').close('}');
}

void write_notes(JsonWriter& json, const Ensemble& runs) {
  for (const std::string& warning : runs.warnings()) json.text(warning);
  for (const auto& run : runs.runs()) {
    for (const Match& match : run->matches) {
      if (match.node) continue;
      const Launch& launch = run->report->launches[match.launches[0]];
      const std::size_t more = match.launches.size() - 1;
      json.text(concat("Launch ", match.launches[0], more > 0 ? concat(" and ", more, " more") : "",
                       " of ", short_name(launch.demangled), " in [", join(launch.nvtx, " / "),
                       "]: ", match.reason));
    }
  }
}

}  // namespace

std::string draw_page(const Ensemble& runs, const View& view) {
  constexpr std::string_view kPlaceholder = "{{data}}";
  const std::string_view source = kPageSource;
  const std::size_t gap = source.find(kPlaceholder);
  const Sheets all = make_sheets(runs, view, Detail::kFull);
  std::string page(source.substr(0, gap));
  JsonWriter json([&](std::string_view text) { page += text; });
  write_nodes(json.open('{').key("nodes"), all);
  json.key("sheets").open('[');
  for (const Sheet& sheet : all.sheets) write_sheet(json, sheet);
  json.close(']').key("notes").open('[');
  for (const std::string& warning : view_warnings(runs, view)) json.text(warning);
  write_notes(json, runs);
  if (view.other) write_notes(json, *view.other);
  json.close(']').close('}').finish();
  page += source.substr(gap + kPlaceholder.size());
  return page;
}

}  // namespace harrow::profile
