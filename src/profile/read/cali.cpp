// Turns the records of a .cali file into a call tree.
#include "profile/read/cali_context.hpp"
#include "profile/read/readers.hpp"

namespace harrow::profile {
namespace {

class ProfileReader {
 public:
  ProfileReader(std::string_view text, const std::string& file, const SharedPool& pool)
      : records_(text, file), context_(records_, *pool), run_{.file = file, .pool = pool} {}

  Run read() && {
    bool has_globals = false;
    while (const CaliRecords::Record* record = records_.next()) {
      if (record->kind == "node") {
        context_.add(*record);
      } else if (record->kind == "ctx") {
        read_measurement(*record);
      } else if (record->kind == "globals") {
        read_globals(*record);
        has_globals = true;
      }
    }
    if (!has_globals && !builder_.has_records())
      records_.fail_here("truncated: it ends before any record");
    if (!has_globals) {
      run_.warnings.emplace_back("it may be truncated: the metadata that come last are missing");
    }
    builder_.finish();
    return std::move(run_);
  }

 private:
  /// What one record says, as it is put together.
  struct Measurement {
    NodeId node = CallTree::kRoot;
    std::optional<std::string_view> kernel;
    std::int32_t rank = 0;
    double count = 1;
  };

  void check_lists(const CaliRecords::Record& record) const {
    if (record.attr.size() == record.data.size()) return;
    records_.fail_here(concat("the record has ", record.attr.size(), " of attr but ",
                              record.data.size(), " of data"));
  }

  NodeId child(NodeId parent, std::string_view name, Role role) {
    if (run_.tree[parent].depth == CallTree::kMaxDepth) {
      records_.fail_here(
          concat("a call path is past the limit of ", CallTree::kMaxDepth, " levels"));
    }
    const NodeKind kind = role == Role::kApiCall ? NodeKind::kApiCall : NodeKind::kRegion;
    return run_.tree.child(parent, name, role == Role::kKernel ? NodeKind::kKernel : kind);
  }

  /// Kernels' names are long and pooled, so recent ones are found by address, without hashing them.
  NodeId kernel_node(NodeId parent, std::string_view name) {
    const std::size_t hash = parent + reinterpret_cast<std::uintptr_t>(name.data()) / 16;
    NodeId& recent = recent_kernels_[hash % recent_kernels_.size()];
    if (run_.tree[recent].parent != parent || run_.tree[recent].name.data() != name.data()) {
      recent = child(parent, name, Role::kKernel);
    }
    return recent;
  }

  /// The node that the regions of an entry lead to from `start`. From the root, it is remembered.
  NodeId descend(NodeId start, std::uint32_t region) {
    const bool is_from_root = start == CallTree::kRoot;
    if (region != kNone && region >= node_of_entry_.size())
      node_of_entry_.resize(region + 1, kNone);
    pending_.clear();
    while (region != kNone && !(is_from_root && node_of_entry_[region] != kNone)) {
      pending_.push_back(region);
      const std::uint32_t parent = context_[region].parent;
      region = parent == kNone ? kNone : context_[parent].region;
    }
    NodeId node = region == kNone ? start : node_of_entry_[region];
    for (std::size_t i = pending_.size(); i-- > 0;) {
      const Entry& entry = context_[pending_[i]];
      node = child(node, *entry.text, context_.attribute(entry.attribute).role);
      if (is_from_root) node_of_entry_[pending_[i]] = node;
    }
    return node;
  }

  Value parse_value(const Attribute& attribute, std::string_view text) const {
    Value value;
    if (attribute.type == CaliType::kInteger) {
      value = parse_number(text);
    } else if (const auto real = parse<double>(text)) {
      value = *real;
    }
    if (!has_value(value)) {
      records_.fail_here(concat(quote(text), " of ", attribute.metric.name, " is not a number"));
    }
    return value;
  }

  std::int32_t parse_rank(std::string_view text) const {
    const auto rank = parse<std::int32_t>(text);
    if (!rank) records_.fail_here(quote(text) + " is not an MPI rank");
    return *rank;
  }

  void set(std::uint32_t attribute, const Value& value) {
    if (attribute >= series_of_attribute_.size()) series_of_attribute_.resize(attribute + 1, kNone);
    std::uint32_t& series = series_of_attribute_[attribute];
    if (series == kNone) series = builder_.series_of(context_.attribute(attribute).metric);
    builder_.set(series, value);
  }

  void read_reference(const Entry& entry, Measurement& measurement) {
    measurement.node = descend(measurement.node, entry.region);
    if (entry.kernel != kNone) measurement.kernel = *context_[entry.kernel].text;
    if (entry.rank != kNone) measurement.rank = parse_rank(*context_[entry.rank].text);
    pending_.clear();
    for (std::uint32_t up = entry.metric; up != kNone;) {
      pending_.push_back(up);
      up = context_[up].parent == kNone ? kNone : context_[context_[up].parent].metric;
    }
    for (std::size_t i = pending_.size(); i-- > 0;) {
      const Entry& label = context_[pending_[i]];
      const Attribute& attribute = context_.attribute(label.attribute);
      set(label.attribute,
          attribute.type == CaliType::kText ? label.text : parse_value(attribute, *label.text));
    }
  }

  void read_immediate(std::uint32_t index, std::string_view text, Measurement& measurement) {
    const Attribute& attribute = context_.attribute(index);
    switch (attribute.role) {
      case Role::kRegion:
      case Role::kApiCall:
        measurement.node = child(measurement.node, run_.pool->keep(text), attribute.role);
        break;
      case Role::kKernel: measurement.kernel = run_.pool->keep(text); break;
      case Role::kRank: measurement.rank = parse_rank(text); break;
      case Role::kMetric: {
        const Value value = attribute.type == CaliType::kText ? &run_.pool->keep(text)
                                                              : parse_value(attribute, text);
        if (attribute.metric.name == std::string_view("count"))
          measurement.count = to_number(value);
        set(index, value);
        break;
      }
      default: break;
    }
  }

  void read_measurement(const CaliRecords::Record& record) {
    check_lists(record);
    Measurement measurement;
    for (const auto id : record.ref) read_reference(context_[context_.entry_of(id)], measurement);
    for (std::size_t i = 0; i < record.attr.size(); ++i) {
      read_immediate(context_.attribute_of(record.attr[i]), record.data[i], measurement);
    }
    if (measurement.kernel) {
      measurement.node = kernel_node(measurement.node, *measurement.kernel);
    }
    builder_.end_record(measurement.node, measurement.rank, measurement.count);
  }

  /// An attribute that is set several times is a list.
  void add_metadata(std::uint32_t index, std::string_view text) {
    const Attribute& attribute = context_.attribute(index);
    if (attribute.role == Role::kHidden) return;
    const auto [entry, is_new] = place_of_key_.emplace(attribute.metric.name, run_.metadata.size());
    if (is_new) run_.metadata.emplace_back(attribute.metric.name, "");
    run_.metadata[entry->second].second.append(is_new ? "" : ", ").append(text);
  }

  void read_globals(const CaliRecords::Record& record) {
    check_lists(record);
    for (const auto id : record.ref) {
      pending_.clear();
      for (auto up = context_.entry_of(id); up != kNone && seen_globals_.insert(up).second;
           up = context_[up].parent) {
        pending_.push_back(up);
      }
      for (std::size_t i = pending_.size(); i-- > 0;) {
        add_metadata(context_[pending_[i]].attribute, *context_[pending_[i]].text);
      }
    }
    for (std::size_t i = 0; i < record.attr.size(); ++i) {
      add_metadata(context_.attribute_of(record.attr[i]), valid_utf8(record.data[i]));
    }
  }

  CaliRecords records_;
  CaliContext context_;
  Run run_;
  RunBuilder builder_{run_};
  std::vector<NodeId> node_of_entry_;
  std::array<NodeId, 8191> recent_kernels_{};
  std::vector<std::uint32_t> pending_;
  std::vector<std::uint32_t> series_of_attribute_;
  std::unordered_map<std::string, std::size_t> place_of_key_;
  std::unordered_set<std::uint32_t> seen_globals_;
};

}  // namespace

Run read_cali(std::string_view text, const std::string& file, const SharedPool& pool) {
  return ProfileReader(text, file, pool).read();
}

}  // namespace harrow::profile
