// Caliper's json-split format: rows of `data`, then their `columns`, the `nodes` that the columns
// without `is_value` point to, and the metadata as further keys. The rows come first, so all is
// gathered before any of it is understood.
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <cmath>
#include <map>

#include "profile/read/readers.hpp"
#include "profile/read/run_builder.hpp"

namespace harrow::profile {
namespace {

/// An element of one of the four arrays: a scalar, or an array or object of scalars.
struct SplitItem {
  std::size_t offset;
  std::vector<Value> values;
  std::vector<const std::string*> keys;

  Value operator[](std::string_view key) const {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (*keys[i] == key) return values[i];
    }
    return {};
  }
};

std::string text_of(const Value& value) {
  std::string text;
  append_value(value, text);
  return text;
}

// NOLINTBEGIN(readability-identifier-naming): RapidJSON names the methods
struct SplitDocument : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, SplitDocument> {
  SplitDocument(std::string_view text, TextPool& names)
      : stream(text.data(), text.size()), pool(names) {}

  bool Null() { return scalar({}); }
  bool Bool(bool is_true) { return scalar(std::int64_t{is_true}); }
  bool RawNumber(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return scalar(parse_number({text, size}));
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return scalar(&pool.keep({text, size}));
  }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    (depth == 1 ? section : key) = &pool.keep({text, size});
    return true;
  }
  bool StartObject() { return open(); }
  bool StartArray() { return open(); }
  bool EndObject(rapidjson::SizeType /*members*/) { return close(); }
  bool EndArray(rapidjson::SizeType /*elements*/) { return close(); }
  // NOLINTEND(readability-identifier-naming)

  bool open() {
    if (depth == 1) items = &arrays[*section];
    if (depth == 2) items->push_back({stream.Tell()});
    key = nullptr;
    return ++depth <= 3;
  }

  bool close() {
    --depth;
    return true;
  }

  bool scalar(const Value& value) {
    if (depth == 1) metadata.emplace_back(*section, text_of(value));
    if (depth == 2) items->push_back({stream.Tell(), {value}});
    if (depth != 3) return true;
    items->back().values.push_back(value);
    if (key != nullptr) items->back().keys.push_back(key);
    return true;
  }

  rapidjson::MemoryStream stream;
  TextPool& pool;
  std::map<std::string, std::vector<SplitItem>> arrays;
  Metadata metadata;
  int depth = 0;
  const std::string* section = nullptr;
  const std::string* key = nullptr;
  std::vector<SplitItem>* items = nullptr;
};

/// A column's title is often an alias, which says less than the attribute's name.
Metric describe_title(const std::string& title) {
  const auto like = [&](std::string_view attribute) {
    Metric metric = describe_attribute(attribute);
    metric.name = title;
    return metric;
  };
  if (title == "Node order") return {title};
  if (title.starts_with("Min ")) return like("min#");
  if (title.starts_with("Max ")) return like("max#");
  if (title.starts_with("Avg ")) return like("avg#");
  if (title.ends_with("(inc)") || title == "Total time") return like("inclusive");
  return describe_attribute(title);
}

/// The format does not say which attribute a name on a path came from.
NodeKind kind_by_name(std::string_view name) {
  for (const std::string_view prefix : {"cuda", "cu", "hip"}) {
    const char next = name.size() > prefix.size() ? name[prefix.size()] : '\0';
    if (name.starts_with(prefix) && next >= 'A' && next <= 'Z') return NodeKind::kApiCall;
  }
  return NodeKind::kRegion;
}

class SplitReader {
 public:
  SplitReader(std::string_view text, const std::string& file, const SharedPool& pool)
      : text_(text), document_(text, *pool), run_{.file = file, .pool = pool} {}

  Run read() && {
    parse_document();
    read_nodes(array("nodes"));
    read_columns(array("columns"), array("column_metadata"));
    for (const SplitItem& row : array("data")) read_row(row);
    if (!builder_.has_records()) fail_at(0, "'data' has no rows");
    builder_.finish();
    run_.metadata = std::move(document_.metadata);
    return std::move(run_);
  }

 private:
  enum class Use : std::uint8_t { kPath, kCallStack, kKernel, kRank, kMetric };

  struct Column {
    std::size_t place;
    Use use;
    bool is_value;
    Metric metric;
    std::uint32_t series = kNone;
  };

  struct Label {
    const std::string* text;
    std::uint32_t parent;
    NodeId node = kNone;  // that it leads to from the root
  };

  [[noreturn]] void fail_at(std::size_t offset, const std::string& problem) const {
    fail(run_.file, ": line ", 1 + std::ranges::count(text_.substr(0, offset), '\n'), ": ",
         problem);
  }

  void parse_document() {
    constexpr unsigned kFlags = rapidjson::kParseNumbersAsStringsFlag;
    const rapidjson::ParseResult result =
        rapidjson::Reader().Parse<kFlags>(document_.stream, document_);
    if (result.Code() == rapidjson::kParseErrorTermination)
      fail_at(result.Offset(), concat("it is nested too deeply: ", kExpected));
    if (result.IsError()) {
      fail_at(result.Offset(),
              concat(result.Offset() >= text_.size() ? "truncated" : "this is not valid JSON", ": ",
                     rapidjson::GetParseError_En(result.Code())));
    }
  }

  const std::vector<SplitItem>& array(const std::string& name) const {
    const auto found = document_.arrays.find(name);
    if (found == document_.arrays.end()) fail_at(0, concat("it has no '", name, "': ", kExpected));
    return found->second;
  }

  /// Of a label that has been read.
  std::uint32_t label_index(const Value& value, const SplitItem& item) const {
    const double index = to_number(value);  // pandas writes a column that has nulls as 1.0
    if (!(index >= 0 && index < static_cast<double>(labels_.size()) && index == std::floor(index)))
      fail_at(item.offset, concat("node ", quote(text_of(value)), " is not defined"));
    return static_cast<std::uint32_t>(index);
  }

  void read_nodes(const std::vector<SplitItem>& nodes) {
    for (const SplitItem& node : nodes) {
      if (!has_value(node["label"])) fail_at(node.offset, "a node has no label");
      const Value parent = node["parent"];
      labels_.push_back({&run_.pool->keep(text_of(node["label"])),
                         has_value(parent) ? label_index(parent, node) : kNone});
    }
  }

  void read_columns(const std::vector<SplitItem>& titles, const std::vector<SplitItem>& about) {
    if (titles.size() != about.size())
      fail_at(titles.empty() ? 0 : titles[0].offset,
              "'columns' and 'column_metadata' differ in length");
    for (std::size_t i = 0; i < titles.size(); ++i) {
      if (titles[i].values.size() != 1) fail_at(titles[i].offset, "a column has no name");
      const std::string title = text_of(titles[i].values[0]);
      const bool is_value = to_number(about[i]["is_value"]) == 1;
      Use use = title == "mpi.rank" ? Use::kRank : Use::kMetric;
      if (!is_value && title == "path") use = Use::kPath;
      if (!is_value && title == "source.function#callpath.address") use = Use::kCallStack;
      if (names_kernel(title)) use = Use::kKernel;
      Metric metric = is_value ? describe_title(title) : Metric{title};
      if (const std::string alias = text_of(about[i]["attribute.alias"]); alias != title)
        metric.alias = alias;
      if (has_value(about[i]["attribute.unit"])) metric.unit = text_of(about[i]["attribute.unit"]);
      columns_.push_back({i, use, is_value, std::move(metric)});
    }
    std::ranges::sort(columns_, {},
                      [](const Column& each) { return std::pair(each.use, each.place); });
  }

  NodeId child(NodeId parent, const std::string& name, NodeKind kind, const SplitItem& row) {
    if (run_.tree[parent].depth == CallTree::kMaxDepth)
      fail_at(row.offset,
              concat("a call path is past the limit of ", CallTree::kMaxDepth, " levels"));
    return run_.tree.child(parent, name, kind);
  }

  NodeId descend(NodeId node, std::uint32_t label, const SplitItem& row) {
    const bool is_from_root = node == CallTree::kRoot;
    std::vector<Label*> pending;
    for (; label != kNone && !(is_from_root && labels_[label].node != kNone);
         label = labels_[label].parent) {
      pending.push_back(&labels_[label]);
    }
    if (label != kNone) node = labels_[label].node;
    for (std::size_t i = pending.size(); i-- > 0;) {
      node = child(node, *pending[i]->text, kind_by_name(*pending[i]->text), row);
      if (is_from_root) pending[i]->node = node;
    }
    return node;
  }

  void read_row(const SplitItem& row) {
    if (row.values.size() != columns_.size()) {
      fail_at(row.offset, concat("the row has ", counted(row.values.size(), "value", "values"),
                                 " for ", counted(columns_.size(), "column", "columns")));
    }
    NodeId node = CallTree::kRoot;
    std::int32_t rank = 0;
    double count = 1;
    for (Column& column : columns_) {
      Value value = row.values[column.place];
      if (!has_value(value)) continue;
      if (column.use <= Use::kCallStack) {
        node = descend(node, label_index(value, row), row);
        continue;
      }
      if (!column.is_value) value = labels_[label_index(value, row)].text;
      if (column.use == Use::kKernel) {
        node = child(node, run_.pool->keep(text_of(value)), NodeKind::kKernel, row);
      } else if (column.use == Use::kRank) {
        const auto number = parse<std::int32_t>(text_of(value));
        if (!number) fail_at(row.offset, quote(text_of(value)) + " is not an MPI rank");
        rank = *number;
      } else {
        set(column, value, row);
        if (column.metric.name == "count") count = to_number(value);
      }
    }
    builder_.end_record(node, rank, count);
  }

  void set(Column& column, const Value& value, const SplitItem& row) {
    const bool is_text = std::holds_alternative<const std::string*>(value);
    if (column.series == kNone) {
      if (is_text && column.metric.unit.empty()) column.metric = {column.metric.name};
      column.series = builder_.series_of(column.metric);
    }
    if (is_text && column.metric.rollup != Rollup::kSame)
      fail_at(row.offset,
              concat(quote(text_of(value)), " of ", column.metric.name, " is not a number"));
    builder_.set(column.series, value);
  }

  static constexpr const char* kExpected =
      "of Caliper's formats, cali and json-split are read, as set by output.format";

  std::string_view text_;
  SplitDocument document_;
  Run run_;
  RunBuilder builder_{run_};
  std::vector<Label> labels_;
  std::vector<Column> columns_;
};

}  // namespace

Run read_json_split(std::string_view text, const std::string& file, const SharedPool& pool) {
  return SplitReader(text, file, pool).read();
}

}  // namespace harrow::profile
