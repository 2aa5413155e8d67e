// Runs as one table, and back. A run is a row, and each column lists one field of its nodes,
// samples, launches and so on. `visit_run` states the format once, for writing and for reading: the
// reader takes each column's values in the order in which the writer put them.
//
// Users keep these files. A change to `visit_run` needs a new version, and a way to read the old.
#include <algorithm>
#include <bit>
#include <span>
#include <unordered_map>

#include "profile/analysis/table_builder.hpp"
#include "profile/read/readers.hpp"

namespace harrow::profile {
namespace {

constexpr std::int64_t kArchiveVersion = 1;
constexpr const char* kVersionColumn = "harrow.archive";

/// A `Value` takes three columns. An unsigned integer is in two: as its bits, and rounded.
struct ValueCells {
  Value real;
  Value integer;
  Value text;
};

class ArchiveWriter {
 public:
  explicit ArchiveWriter(const Ensemble& runs) : table_(runs.runs()) {}

  void text(const char* name, std::string_view value) {
    put(name, TableColumn::Type::kText, table_.text(value));
  }
  void real(const char* name, std::optional<double> value) {
    put(name, TableColumn::Type::kReal, value ? *value : Value{});
  }
  template <class Number>
  void integer(const char* name, Number value, std::size_t /*end*/ = 0) {
    put(name, TableColumn::Type::kNumber, static_cast<std::int64_t>(value));
  }
  void value(const std::array<const char*, 3>& names, const Value& value) {
    ValueCells cells;
    if (const auto* large = std::get_if<std::uint64_t>(&value)) {
      cells = {to_number(value), std::bit_cast<std::int64_t>(*large)};
    } else if (std::holds_alternative<double>(value)) {
      cells.real = value;
    } else {
      (std::holds_alternative<std::int64_t>(value) ? cells.integer : cells.text) = value;
    }
    put(names[0], TableColumn::Type::kReal, cells.real);
    put(names[1], TableColumn::Type::kNumber, cells.integer);
    put(names[2], TableColumn::Type::kText, cells.text);
  }
  template <class Item, class Visit>
  void list(const char* name, const std::vector<Item>& items, Visit visit) {
    integer(name, items.size());
    for (const Item& item : items) visit(item);
  }

  void end_run() {
    const std::size_t row = table_.add_rows(1);
    for (const auto& [name, column] : columns_) {
      column->offsets.resize(row + 1, column->offsets.back());
      column->offsets.push_back(std::ssize(column->values));
    }
  }
  Table finish() && { return std::move(table_).finish(); }

 private:
  void put(const char* name, TableColumn::Type type, const Value& value) {
    TableColumn*& column = columns_[name];
    if (column == nullptr) column = &table_.list_column(name, type);
    column->values.push_back(value);
  }

  TableBuilder table_;
  std::unordered_map<std::string_view, TableColumn*> columns_;
};

class ArchiveReader {
 public:
  ArchiveReader(const Table& table, std::size_t row, std::string file, TextPool& pool)
      : file_(std::move(file)), row_(row), pool_(pool) {
    for (const TableColumn& column : table.columns) {
      const Value* values = column.values.data();
      rest_[column.name] = {values + column.offsets[row], values + column.offsets[row + 1]};
    }
  }

  template <class Text>
  void text(const char* name, Text& value) {
    value = pool_.keep(*take<const std::string*>(name));
  }
  void real(const char* name, double& value) { value = take<double>(name); }
  void real(const char* name, std::optional<double>& value) {
    if (const Value next = take_any(name); has_value(next)) value = to_number(next);
  }
  template <class Number>
  void integer(const char* name, Number& value) {
    value = static_cast<Number>(take<std::int64_t>(name));
  }
  /// One from zero up to `end`.
  template <class Number>
  void integer(const char* name, Number& value, std::size_t end) {
    const auto number = static_cast<std::uint64_t>(take<std::int64_t>(name));
    if (number >= end) refuse(name);
    value = static_cast<Number>(number);
  }
  void value(const std::array<const char*, 3>& names, Value& value) {
    const ValueCells cells{take_any(names[0]), take_any(names[1]), take_any(names[2])};
    const auto* bits = std::get_if<std::int64_t>(&cells.integer);
    if (const auto* held = std::get_if<const std::string*>(&cells.text)) {
      value = &pool_.keep(**held);
    } else if (bits != nullptr) {
      value = has_value(cells.real) ? unsigned_value(std::bit_cast<std::uint64_t>(*bits)) : *bits;
    } else if (has_value(cells.real)) {
      value = to_number(cells.real);
    }
  }
  /// No count decides how much is allocated: a false one runs out of values.
  template <class Item, class Visit>
  void list(const char* name, std::vector<Item>& items, Visit visit) {
    items.clear();
    for (auto count = take<std::int64_t>(name); count > 0; --count) visit(items.emplace_back());
  }

  [[noreturn]] void refuse(std::string_view column) const {
    fail(file_, ": row ", row_ + 1, ": the column ", quote(column), " is damaged");
  }

 private:
  Value take_any(const char* name) {
    std::span<const Value>& rest = rest_[name];
    if (rest.empty()) refuse(name);
    return std::exchange(rest, rest.subspan(1)).front();
  }

  template <class Held>
  Held take(const char* name) {
    const Value value = take_any(name);
    if (!std::holds_alternative<Held>(value)) refuse(name);
    return std::get<Held>(value);
  }

  std::string file_;
  std::size_t row_;
  TextPool& pool_;
  std::unordered_map<std::string_view, std::span<const Value>> rest_;
};

// Each `auto&` below is const when it is written.

void visit_notes(auto& io, auto& owner) {
  io.text("file", owner.file);
  io.list("metadata.count", owner.metadata, [&](auto& entry) {
    io.text("metadata.name", entry.first);
    io.text("metadata.value", entry.second);
  });
  io.list("warning.count", owner.warnings, [&](auto& text) { io.text("warning.text", text); });
}

void visit_metric(auto& io, auto& metric) {
  io.text("metric.name", metric.name);
  io.text("metric.alias", metric.alias);
  io.text("metric.unit", metric.unit);
  io.integer("metric.rollup", metric.rollup, static_cast<std::size_t>(Rollup::kSame) + 1);
  io.integer("metric.scope", metric.scope, static_cast<std::size_t>(Scope::kLocal) + 1);
}

void visit_report(auto& io, auto& report) {
  visit_notes(io, report);
  io.integer("report.has_nvtx", report.has_nvtx);
  io.list("metric.count", report.metrics, [&](auto& metric) { visit_metric(io, metric); });
  io.list("launch.count", report.launches, [&](auto& launch) {
    io.text("launch.mangled", launch.mangled);
    io.text("launch.demangled", launch.demangled);
    io.integer("launch.invocations", launch.invocations);
    io.list("range.count", launch.nvtx, [&](auto& name) { io.text("range.name", name); });
    for (auto& length : launch.grid) io.integer("launch.grid", length);
    for (auto& length : launch.block) io.integer("launch.block", length);
    io.list("reading.count", launch.readings, [&](auto& reading) {
      io.integer("reading.metric", reading.metric, report.metrics.size());
      io.value({"reading.real", "reading.integer", "reading.text"}, reading.value);
    });
  });
}

/// What a run holds in another form.
struct Parts {
  struct Placed {
    std::size_t node;  // one more than its id, or zero
    Match match;
  };

  std::vector<Node> nodes;  // without the root
  std::vector<Report> reports;
  std::vector<Placed> matches;
};

void visit_run(auto& io, auto& run, auto& parts) {
  visit_notes(io, run);
  io.real("peak_bandwidth", run.peak_bandwidth);
  io.real("peak_flop_rate", run.peak_flop_rate);
  io.list("rank.count", run.ranks, [&](auto& rank) { io.integer("rank.number", rank); });
  std::size_t nodes = 1;
  io.list("node.count", parts.nodes, [&](auto& node) {
    io.text("node.name", node.name);
    io.integer("node.parent", node.parent, nodes++);
    io.integer("node.kind", node.kind, static_cast<std::size_t>(NodeKind::kKernel) + 1);
  });
  const auto visit_sample = [&](auto& sample) {
    io.integer("sample.node", sample.node, nodes);
    io.integer("sample.rank", sample.rank, run.ranks.size());
    io.value({"sample.real", "sample.integer", "sample.text"}, sample.value);
    io.real("sample.weight", sample.weight);
  };
  io.list("metric.count", run.series, [&](auto& series) {
    visit_metric(io, series.metric);
    io.integer("metric.is_from_report", series.is_from_report);
    io.list("sample.count", series.samples, visit_sample);
  });
  io.list("iteration.count", run.iterations, [&](auto& each) {
    io.integer("iteration.number", each.iteration);
    io.integer("iteration.metric", each.series, run.series.size());
    visit_sample(each.sample);
  });
  io.list("report.count", parts.reports, [&](auto& report) { visit_report(io, report); });
  const std::size_t launches = parts.reports.empty() ? 0 : parts.reports[0].launches.size();
  io.list("match.count", parts.matches, [&](auto& placed) {
    io.integer("match.node", placed.node, nodes + 1);
    io.integer("match.is_exact", placed.match.is_exact);
    io.text("match.reason", placed.match.reason);
    io.list("candidate.count", placed.match.candidates,
            [&](auto& node) { io.integer("candidate.node", node, nodes); });
    io.list("matched.count", placed.match.launches,
            [&](auto& launch) { io.integer("matched.launch", launch, launches); });
  });
}

Parts parts_of(const Run& run) {
  Parts parts;
  for (NodeId id = 1; id < run.tree.size(); ++id) parts.nodes.push_back(run.tree[id]);
  if (run.report) parts.reports.push_back(*run.report);
  for (const Match& match : run.matches)
    parts.matches.push_back({match.node ? *match.node + 1 : 0, match});
  return parts;
}

void assemble(Parts parts, const ArchiveReader& reader, Run& run) {
  for (NodeId id = 1; const Node& node : parts.nodes) {
    if (run.tree.child(node.parent, node.name, node.kind) != id++) reader.refuse("node.name");
  }
  if (run.ranks.empty()) reader.refuse("rank.count");
  std::vector<int> matches_of_launch(parts.reports.empty() ? 0 : parts.reports[0].launches.size());
  for (auto& [node, match] : parts.matches) {
    if (node > 0) match.node = static_cast<NodeId>(node - 1);
    if (match.launches.empty()) reader.refuse("matched.count");
    for (const std::uint32_t launch : match.launches) ++matches_of_launch[launch];
    run.matches.push_back(std::move(match));
  }
  if (std::ranges::count(matches_of_launch, 1) != std::ssize(matches_of_launch))
    reader.refuse("matched.launch");
  if (parts.reports.empty()) return;
  parts.reports[0].pool = run.pool;
  run.report = std::make_shared<const Report>(std::move(parts.reports[0]));
}

}  // namespace

Table Ensemble::archive() const {
  if (runs_.empty()) fail("there are no runs to save");
  ArchiveWriter writer(*this);
  for (const auto& run : runs_) {
    const Parts parts = parts_of(*run);
    writer.integer(kVersionColumn, kArchiveVersion);
    visit_run(writer, *run, parts);
    writer.end_run();
  }
  return std::move(writer).finish();
}

std::vector<Run> read_archive(const Table& table, const std::string& file, const SharedPool& pool) {
  if (table.rows == 0 || std::ranges::count(table.columns, kVersionColumn, &TableColumn::name) == 0)
    fail(file, ": this Parquet file holds no saved runs, as --save writes them");
  std::vector<Run> runs;
  for (std::size_t row = 0; row < table.rows; ++row) {
    ArchiveReader reader(table, row, file, *pool);
    std::int64_t version = 0;
    reader.integer(kVersionColumn, version);
    if (version != kArchiveVersion)
      fail(file, ": it was saved in version ", version,
           " of the format, which needs a newer Harrow");
    Run& run = runs.emplace_back(Run{.pool = pool});
    Parts parts;
    visit_run(reader, run, parts);
    assemble(std::move(parts), reader, run);
  }
  return runs;
}

}  // namespace harrow::profile
