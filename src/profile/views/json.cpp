#include "profile/analysis/measures.hpp"
#include "profile/views/json_writer.hpp"

namespace harrow::profile {
namespace {

/// A node's objects of values. The first is always written, and the others if they have any.
constexpr std::string_view kSections[] = {
    "metrics",   "rank_min",           "rank_max",            // as recorded
    "inclusive", "inclusive_rank_min", "inclusive_rank_max",  // of what is recorded as exclusive
    "exclusive", "exclusive_rank_min", "exclusive_rank_max"};

std::size_t section_of(const Measure& measure) {
  const std::size_t derived = measure.metric.scope == Scope::kExclusive ? 3 : 6;
  return (measure.is_derived ? derived : 0) + static_cast<std::size_t>(measure.over_ranks);
}

void write_place(JsonWriter& json, const CallTree& tree, NodeId id) {
  json.key("path").list(tree.path(id)).key("kernel");
  if (tree[id].kind == NodeKind::kKernel) {
    json.text(tree[id].name);
  } else {
    json.raw("null");
  }
}

void write_profile(JsonWriter& json, const Run& run) {
  json.open_row().key("file").text(run.file).key("report");
  json.value(run.report ? &run.report->file : Value{}).key("ranks").count(run.ranks.size());
  json.key("metadata").open('{');
  for (const auto& [name, value] : run.metadata) json.key(name).text(value);
  json.close('}').close('}');
}

class NodeWriter {
 public:
  NodeWriter(JsonWriter& json, const std::vector<Measure>& measures) : json_(json) {
    for (std::size_t section = 0; section < std::size(kSections); ++section) {
      for (const Measure& measure : measures) {
        if (section_of(measure) != section) continue;
        fields_.push_back({&measure, section, JsonWriter::quoted(measure.metric.name)});
      }
    }
  }

  void write(const Ensemble& runs, std::size_t position) {
    const Run& run = *runs.runs()[position];
    std::vector<std::vector<std::pair<const Field*, Value>>> values(run.tree.size());
    Evaluator evaluate(run);
    for (const Field& field : fields_) {
      for (const auto& [id, value] : evaluate(*field.measure))
        values[id].emplace_back(&field, value);
    }
    const Placement placement(run);
    for (const NodeId id : listed_nodes(runs, run)) {
      write_place(json_.open_row().key("profile").count(position), run.tree, id);
      json_.key("launches").list(placement.launches[id]);
      json_.key("inexact").boolean(placement.is_inexact[id]).key(kSections[0]).open('{');
      std::size_t section = 0;
      for (const auto& [field, value] : values[id]) {
        if (field->section != section) json_.close('}').key(kSections[field->section]).open('{');
        section = field->section;
        json_.quoted_key(field->key).value(value);
      }
      json_.close('}').close('}');
    }
  }

 private:
  struct Field {
    const Measure* measure;
    std::size_t section;
    std::string key;
  };

  JsonWriter& json_;
  std::vector<Field> fields_;
};

void write_unmatched(JsonWriter& json, const Run& run, std::size_t position) {
  const std::vector<const Match*> matches = matches_by_launch(run);
  for (std::size_t index = 0; index < matches.size(); ++index) {
    if (matches[index]->node) continue;
    const Launch& launch = run.report->launches[index];
    json.open_row().key("profile").count(position).key("launch").count(index);
    json.key("kernel").text(launch.demangled).key("nvtx").list(launch.nvtx);
    json.key("reason").text(matches[index]->reason).key("candidates").open('[');
    for (const NodeId id : matches[index]->candidates) {
      write_place(json.open('{'), run.tree, id);
      json.close('}');
    }
    json.close(']').close('}');
  }
}

void write_unit(JsonWriter& json, const Metric& metric,
                std::unordered_set<std::string_view>& written) {
  if (!metric.unit.empty() && written.insert(metric.name).second)
    json.key(metric.name).text(metric.unit);
}

}  // namespace

void write_json(const Ensemble& runs, const MetricNames& metrics, const Sink& sink) {
  const std::vector<Measure> measures = Catalog(runs.runs()).named_or_all(metrics);
  JsonWriter json(sink);
  json.open('{').key("profiles").open('[');
  for (const auto& run : runs.runs()) write_profile(json, *run);
  json.close(']').key("units").open('{');
  std::unordered_set<std::string_view> written;
  for (const Measure& measure : measures) write_unit(json, measure.metric, written);
  json.close('}').key("nodes").open('[');
  NodeWriter nodes(json, measures);
  for (std::size_t i = 0; i < runs.runs().size(); ++i) nodes.write(runs, i);
  json.close(']').key("unmatched").open('[');
  for (std::size_t i = 0; i < runs.runs().size(); ++i) write_unmatched(json, *runs.runs()[i], i);
  json.close(']').close('}').finish();
}

void write_launches_json(const Ensemble& runs, const MetricNames& metrics, const Sink& sink) {
  const std::vector<ListedReport> reports = listed_launches(runs, metrics);
  JsonWriter json(sink);
  json.open('{').key("launches").open('[');
  for (const auto& [position, report, launches, is_wanted] : reports) {
    std::vector<std::string> keys;
    keys.reserve(report->metrics.size());
    for (const Metric& metric : report->metrics) keys.push_back(JsonWriter::quoted(metric.name));
    for (const std::uint32_t index : launches) {
      const Launch& launch = report->launches[index];
      json.open_row().key("profile").count(position).key("launch").count(index);
      json.key("mangled").raw(launch.mangled.empty() ? "null" : JsonWriter::quoted(launch.mangled));
      json.key("demangled").text(launch.demangled).key("nvtx").list(launch.nvtx);
      json.key("grid").list(launch.grid).key("block").list(launch.block).key("metrics").open('{');
      for (const auto& [metric, value] : launch.readings) {
        if (is_wanted[metric]) json.quoted_key(keys[metric]).value(value);
      }
      json.close('}').close('}');
    }
  }
  json.close(']').key("units").open('{');
  std::unordered_set<std::string_view> written;
  for (const ListedReport& each : reports) {
    for (std::size_t i = 0; i < each.is_wanted.size(); ++i) {
      if (each.is_wanted[i]) write_unit(json, each.report->metrics[i], written);
    }
  }
  json.close('}').close('}').finish();
}

void write_json(const Table& table, std::string_view name, const Sink& sink) {
  JsonWriter json(sink);
  json.open('{').key(name).open('[');
  for (std::size_t row = 0; row < table.rows; ++row) {
    json.open_row();
    for (const TableColumn& column : table.columns) {
      json.key(column.name);
      if (!column.offsets.empty()) {
        json.open('[');
        for (auto i = column.offsets[row]; i < column.offsets[row + 1]; ++i)
          json.value(column.values[i]);
        json.close(']');
      } else if (column.type == TableColumn::Type::kBoolean) {
        json.boolean(to_number(column.values[row]) == 1);
      } else {
        json.value(column.values[row]);
      }
    }
    json.close('}');
  }
  json.close(']').close('}').finish();
}

}  // namespace harrow::profile
