// One run of a program: its call tree, the values on it, and where each launch belongs.
#pragma once

#include <optional>

#include "harrow/profile/report.hpp"

namespace harrow::profile {

using NodeId = std::uint32_t;

enum class NodeKind : std::uint8_t {
  kRegion,
  kApiCall,  ///< such as cudaLaunchKernel: in a profile's paths, but in no NVTX stack
  kKernel,
};

struct Node {
  std::string_view name;
  NodeId parent;
  std::uint16_t depth;
  NodeKind kind;
};

/// Node 0 is the nameless root, and a parent has a lower id than its children.
class CallTree {
 public:
  static constexpr NodeId kRoot = 0;
  static constexpr std::size_t kMaxDepth = 4096;

  /// Finds the child, or adds it. The name must outlive the tree.
  NodeId child(NodeId parent, std::string_view name, NodeKind kind);
  std::optional<NodeId> find(NodeId parent, std::string_view name, NodeKind kind) const;

  NodeId size() const { return static_cast<NodeId>(nodes_.size()); }
  const Node& operator[](NodeId id) const { return nodes_[id]; }
  /// The names from the root down. A kernel has the path of its parent.
  std::vector<std::string_view> path(NodeId id) const;
  /// Depth first, with siblings in the order that they were added.
  std::vector<NodeId> preorder() const;

 private:
  std::size_t slot_of(NodeId parent, std::string_view name, NodeKind kind) const;

  std::vector<Node> nodes_{Node{}};
  std::vector<NodeId> slots_ = std::vector<NodeId>(64);  // open addressing; the root marks a gap
};

struct Sample {
  NodeId node;
  std::uint32_t rank;  ///< an index into `Run::ranks`
  Value value;
  double weight;
};

/// A metric's values: at most one for a node and MPI rank.
struct Series {
  Metric metric;
  std::vector<Sample> samples;
  bool is_from_report = false;
};

/// A value of a record that belongs to one iteration of a loop, or to a block from that one on.
struct IterationSample {
  std::int64_t iteration;
  std::uint32_t series;  ///< an index into `Run::series`, which holds the total
  Sample sample;
};

/// Where launches of one kernel from one NVTX stack belong.
struct Match {
  std::optional<NodeId> node;
  bool is_exact = false;
  std::string reason;              ///< how they matched, or why they did not
  std::vector<NodeId> candidates;  ///< without a match, the nearest kernels
  std::vector<std::uint32_t> launches;
};

struct Run {
  std::string file;
  std::string source;  ///< the file or folder that was named
  Metadata metadata;
  CallTree tree;
  std::vector<Series> series;
  std::vector<IterationSample> iterations;
  std::vector<std::int32_t> ranks{0};    ///< the MPI ranks, as they first come up
  std::shared_ptr<const Report> report;  ///< null if there is none
  std::vector<Match> matches;            ///< every launch is in exactly one
  std::optional<double> peak_bandwidth;  ///< in bytes a second
  std::optional<double> peak_flop_rate;
  std::vector<std::string> warnings;
  std::shared_ptr<TextPool> pool;
};

}  // namespace harrow::profile
