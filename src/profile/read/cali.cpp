// Turns the records of a .cali file into a call tree. Records of the same path and rank, such as
// those of successive time steps, are combined as they are read.
#include <algorithm>

#include "profile/read/cali_context.hpp"
#include "profile/read/readers.hpp"

namespace harrow::profile {
namespace {

/// Numbers pairs of 32-bit keys in the order that they first come up.
class PairIndex {
 public:
  std::uint32_t operator()(std::uint32_t first, std::uint32_t second) {
    const std::uint64_t key = std::uint64_t{first} << 32 | second;
    std::uint32_t& slot = slot_of(key);
    if (slot != kNone) return slot;
    const auto index = slot = static_cast<std::uint32_t>(keys_.size());
    keys_.push_back(key);
    if (2 * keys_.size() > slots_.size()) {
      slots_.assign(4 * slots_.size(), kNone);
      for (std::uint32_t i = 0; i < keys_.size(); ++i) slot_of(keys_[i]) = i;
    }
    return index;
  }

 private:
  std::uint32_t& slot_of(std::uint64_t key) {
    for (std::size_t at = (key ^ key >> 29) * 0x9E3779B97F4A7C15 >> 32;; ++at) {
      std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == kNone || keys_[slot] == key) return slot;
    }
  }

  std::vector<std::uint64_t> keys_;
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(256, kNone);
};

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
    if (!has_globals && ranks_.empty()) records_.fail_here("truncated: it ends before any record");
    if (!has_globals) {
      run_.warnings.emplace_back("it may be truncated: the metadata that come last are missing");
    }
    run_.ranks = std::max<std::size_t>(1, ranks_.size());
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

  struct SeriesState {
    std::vector<std::uint32_t> sample_of_place;  // see `sample_for`
    std::size_t last_record = 0;
    Value value;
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

  std::uint32_t series_of(std::uint32_t attribute) {
    if (attribute >= series_of_attribute_.size()) series_of_attribute_.resize(attribute + 1, kNone);
    std::uint32_t& series = series_of_attribute_[attribute];
    if (series != kNone) return series;
    const Metric& metric = context_.attribute(attribute).metric;
    const auto [entry, is_new] = series_of_name_.emplace(metric.name, run_.series.size());
    if (is_new) {
      run_.series.push_back({metric});
      states_.emplace_back();
    }
    return series = entry->second;
  }

  /// The last value that a record gives a metric counts.
  void set(std::uint32_t attribute, const Value& value) {
    const std::uint32_t series = series_of(attribute);
    SeriesState& state = states_[series];
    if (state.last_record != record_number_) series_in_record_.push_back(series);
    state.last_record = record_number_;
    state.value = value;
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

  /// A place is a node and a rank. A series' table over places is given up for the shared index
  /// where it would be mostly gaps, so that memory follows the size of the file.
  Sample& sample_for(std::uint32_t series, std::uint32_t place, const Measurement& measurement) {
    std::vector<Sample>& samples = run_.series[series].samples;
    std::vector<std::uint32_t>& table = states_[series].sample_of_place;
    const bool has_table = series < kSeriesWithTables;
    std::vector<std::uint32_t>& indices = has_table ? table : sample_of_rare_pair_;
    const std::uint32_t key = has_table ? place : rare_pairs_(series, place);
    if (key >= indices.size()) indices.resize(2 * std::size_t{key} + 1, kNone);
    if (indices[key] == kNone) {
      indices[key] = static_cast<std::uint32_t>(samples.size());
      samples.push_back({measurement.node, measurement.rank});
    }
    return samples[indices[key]];
  }

  void read_measurement(const CaliRecords::Record& record) {
    check_lists(record);
    ++record_number_;
    series_in_record_.clear();
    Measurement measurement;
    for (const auto id : record.ref) read_reference(context_[context_.entry_of(id)], measurement);
    for (std::size_t i = 0; i < record.attr.size(); ++i) {
      read_immediate(context_.attribute_of(record.attr[i]), record.data[i], measurement);
    }
    if (measurement.kernel) {
      measurement.node = child(measurement.node, *measurement.kernel, Role::kKernel);
    }
    ranks_.insert(measurement.rank);
    const std::uint32_t place = places_(measurement.node, measurement.rank);
    for (const std::uint32_t series : series_in_record_) {
      Sample& sample = sample_for(series, place, measurement);
      Accumulator total{sample.value, sample.weight};
      total.add(run_.series[series].metric.rollup, states_[series].value, measurement.count);
      sample.value = total.value;
      sample.weight = total.weight;
    }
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

  static constexpr std::uint32_t kSeriesWithTables = 32;

  CaliRecords records_;
  CaliContext context_;
  Run run_;
  std::size_t record_number_ = 0;
  std::vector<NodeId> node_of_entry_;
  std::vector<std::uint32_t> pending_;
  std::unordered_set<std::int32_t> ranks_;

  std::vector<std::uint32_t> series_of_attribute_;
  std::unordered_map<std::string, std::uint32_t> series_of_name_;
  std::vector<SeriesState> states_;
  std::vector<std::uint32_t> series_in_record_;
  PairIndex places_;
  PairIndex rare_pairs_;
  std::vector<std::uint32_t> sample_of_rare_pair_;

  std::unordered_map<std::string, std::size_t> place_of_key_;
  std::unordered_set<std::uint32_t> seen_globals_;
};

}  // namespace

Run read_cali(std::string_view text, const std::string& file, const SharedPool& pool) {
  return ProfileReader(text, file, pool).read();
}

}  // namespace harrow::profile
