// A .cali file keeps every attribute and most values in one tree of entries. A record refers to a
// few entries and means all their ancestors too. Each entry here inherits what its parent says
// about the record (region, kernel, rank), so that reading a record never walks to the root.
#pragma once

#include <unordered_map>

#include "profile/read/cali_records.hpp"
#include "profile/read/run_builder.hpp"

namespace harrow::profile {

enum class CaliType : std::uint8_t { kText, kInteger, kDouble };

enum class Role : std::uint8_t { kHidden, kRegion, kApiCall, kKernel, kRank, kMetric, kGlobal };

struct Attribute {
  Metric metric;
  CaliType type;
  Role role;
};

struct Entry {
  std::uint32_t attribute = kNone;
  const std::string* text = nullptr;
  std::uint32_t parent = kNone;
  std::uint32_t defines = kNone;  ///< the attribute that this entry names
  // The nearest such entry from this one up.
  std::uint32_t region = kNone;
  std::uint32_t kernel = kNone;
  std::uint32_t rank = kNone;
  std::uint32_t metric = kNone;
  std::uint32_t depth = 0;
};

class CaliContext {
 public:
  CaliContext(const CaliRecords& records, TextPool& pool) : records_(records), pool_(pool) {
    for (const char* name : {"name", "type", "prop"}) {
      attributes_.push_back({{concat("cali.attribute.", name)}, CaliType::kText, Role::kHidden});
    }
    // The entries that no file writes: the types, and the attributes that define attributes.
    const char* const kTypes[] = {"usr",  "int",  "uint", "string", "addr", "double",
                                  "bool", "type", "",     "",       "",     "ptr"};
    for (std::uint32_t id = 0; id < std::size(kTypes); ++id) {
      const bool is_type = *kTypes[id] != '\0';
      index_of_small_id_.push_back(id);
      entries_.push_back({is_type ? kTypeAttribute : kNameAttribute, &pool.keep(kTypes[id]), kNone,
                          is_type ? kNone : id - 8});
    }
  }

  const Entry& operator[](std::uint32_t index) const { return entries_[index]; }
  const Attribute& attribute(std::uint32_t index) const { return attributes_[index]; }

  std::uint32_t entry_of(std::string_view id_text) const {
    const std::uint64_t id = parse_id(id_text);
    if (id < index_of_small_id_.size() && index_of_small_id_[id] != kNone) {
      return index_of_small_id_[id];
    }
    const auto found = index_of_large_id_.find(id);
    if (found == index_of_large_id_.end())
      records_.fail_here(concat("node ", id, " is not defined"));
    return found->second;
  }

  std::uint32_t attribute_of(std::string_view id_text) const {
    const std::uint32_t defined = entries_[entry_of(id_text)].defines;
    if (defined == kNone) records_.fail_here(concat("node ", id_text, " is not an attribute"));
    return defined;
  }

  void add(const CaliRecords::Record& node) {
    if (node.id.size() != 1 || node.attr.size() != 1 || node.parent.size() > 1 ||
        node.data.size() > 1) {
      records_.fail_here("a node has one id and one attr, and at most one data and one parent");
    }
    const std::uint32_t parent = node.parent.empty() ? kNone : entry_of(node.parent[0]);
    const auto index = static_cast<std::uint32_t>(entries_.size());
    Entry entry = parent == kNone ? Entry{} : entries_[parent];
    if (++entry.depth > kMaxDepth) {
      records_.fail_here(concat("nodes are nested past the limit of ", kMaxDepth, " levels"));
    }
    entry.attribute = attribute_of(node.attr[0]);
    entry.text = &pool_.keep(node.data.empty() ? "" : node.data[0]);
    entry.parent = parent;
    entry.defines = entry.attribute == kNameAttribute ? define_attribute(entry) : kNone;
    switch (attributes_[entry.attribute].role) {
      case Role::kRegion:
      case Role::kApiCall: entry.region = index; break;
      case Role::kKernel: entry.kernel = index; break;
      case Role::kRank: entry.rank = index; break;
      case Role::kMetric: entry.metric = index; break;
      default: break;
    }
    entries_.push_back(entry);
    remember(parse_id(node.id[0]), index);
  }

 private:
  static constexpr std::uint32_t kNameAttribute = 0;
  static constexpr std::uint32_t kTypeAttribute = 1;
  static constexpr std::uint32_t kFlagsAttribute = 2;
  static constexpr std::uint32_t kMaxDepth = 16384;

  std::uint64_t parse_id(std::string_view text) const {
    const auto id = parse<std::uint64_t>(text);
    if (!id) records_.fail_here(quote(text) + " is not the id of a node");
    return *id;
  }

  /// Ids have gaps, but are dense enough for a table. No id decides how much is allocated.
  void remember(std::uint64_t id, std::uint32_t index) {
    if (id >= 8 * entries_.size() + 4096) {
      index_of_large_id_[id] = index;
      return;
    }
    if (id >= index_of_small_id_.size()) index_of_small_id_.resize(id + 1, kNone);
    index_of_small_id_[id] = index;
  }

  static Role role_of(std::string_view name, CaliType type, std::uint64_t flags) {
    constexpr std::uint64_t kHidden = 128;
    constexpr std::uint64_t kNested = 256;
    constexpr std::uint64_t kGlobal = 512;
    if ((flags & kHidden) != 0 || name.starts_with("attribute.")) return Role::kHidden;
    if (names_kernel(name)) return Role::kKernel;
    if ((flags & kNested) != 0) {
      const bool is_api =
          name == "cupti.runtimeAPI" || name == "cupti.driverAPI" || name == "rocm.api";
      return is_api ? Role::kApiCall : Role::kRegion;
    }
    if (name == "mpi.rank") return Role::kRank;
    return (flags & kGlobal) != 0 && type != CaliType::kDouble ? Role::kGlobal : Role::kMetric;
  }

  /// An attribute's ancestors describe it, and the nearest of a kind counts.
  std::uint32_t define_attribute(const Entry& entry) {
    std::string_view type_name;
    std::string_view flags;
    std::string_view alias;
    std::string_view unit;
    for (std::uint32_t up = entry.parent; up != kNone; up = entries_[up].parent) {
      const Entry& above = entries_[up];
      const std::string& kind = attributes_[above.attribute].metric.name;
      if (type_name.empty() && above.attribute == kTypeAttribute) type_name = *above.text;
      if (flags.empty() && above.attribute == kFlagsAttribute) flags = *above.text;
      if (alias.empty() && kind == "attribute.alias") alias = *above.text;
      if (unit.empty() && kind == "attribute.unit") unit = *above.text;
    }
    const auto flag_bits = parse<std::uint64_t>(flags.empty() ? "0" : flags);
    if (!flag_bits) records_.fail_here(quote(flags) + " is not a set of an attribute's flags");
    CaliType type = type_name == "double" ? CaliType::kDouble : CaliType::kText;
    if (type_name == "int" || type_name == "uint") type = CaliType::kInteger;

    // A number that is kept in the tree labels records, and is not a measurement to add up.
    constexpr std::uint64_t kImmediate = 1;
    const bool is_measured = type != CaliType::kText && (*flag_bits & kImmediate) != 0;
    Metric metric = is_measured ? describe_attribute(*entry.text) : Metric{*entry.text};
    metric.alias = alias;
    if (!unit.empty()) metric.unit = unit;
    attributes_.push_back({std::move(metric), type, role_of(*entry.text, type, *flag_bits)});
    return static_cast<std::uint32_t>(attributes_.size() - 1);
  }

  const CaliRecords& records_;
  TextPool& pool_;
  std::vector<Entry> entries_;
  std::vector<Attribute> attributes_;
  std::vector<std::uint32_t> index_of_small_id_;
  std::unordered_map<std::uint64_t, std::uint32_t> index_of_large_id_;
};

}  // namespace harrow::profile
