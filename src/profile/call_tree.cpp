#include <algorithm>

#include "harrow/profile/run.hpp"
#include "profile/text.hpp"

namespace harrow::profile {

std::size_t CallTree::slot_of(NodeId parent, std::string_view name, NodeKind kind) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = (std::hash<std::string_view>{}(name) + parent * 0x9E3779B1ULL) & mask;
  for (; slots_[slot] != kRoot; slot = (slot + 1) & mask) {
    const Node& node = nodes_[slots_[slot]];
    const bool is_same_kind = (node.kind == NodeKind::kKernel) == (kind == NodeKind::kKernel);
    if (node.parent == parent && is_same_kind && node.name == name) break;
  }
  return slot;
}

std::optional<NodeId> CallTree::find(NodeId parent, std::string_view name, NodeKind kind) const {
  const NodeId id = slots_[slot_of(parent, name, kind)];
  return id == kRoot ? std::nullopt : std::optional(id);
}

NodeId CallTree::child(NodeId parent, std::string_view name, NodeKind kind) {
  const std::size_t slot = slot_of(parent, name, kind);
  if (slots_[slot] != kRoot) return slots_[slot];
  if (nodes_[parent].depth == kMaxDepth) {
    throw LimitError(concat("a call path is past the limit of ", kMaxDepth, " levels"));
  }
  slots_[slot] = size();
  nodes_.push_back({name, parent, static_cast<std::uint16_t>(nodes_[parent].depth + 1), kind});
  if (2 * nodes_.size() > slots_.size()) {
    slots_.assign(4 * slots_.size(), kRoot);
    for (NodeId id = 1; id < size(); ++id) {
      slots_[slot_of(nodes_[id].parent, nodes_[id].name, nodes_[id].kind)] = id;
    }
  }
  return size() - 1;
}

std::vector<std::string_view> CallTree::path(NodeId id) const {
  if (nodes_[id].kind == NodeKind::kKernel) id = nodes_[id].parent;
  std::vector<std::string_view> names(nodes_[id].depth);
  for (; id != kRoot; id = nodes_[id].parent) names[nodes_[id].depth - 1] = nodes_[id].name;
  return names;
}

std::vector<NodeId> CallTree::preorder() const {
  std::vector<NodeId> subtree_sizes(size(), 1);
  for (NodeId id = size() - 1; id != kRoot; --id) {
    subtree_sizes[nodes_[id].parent] += subtree_sizes[id];
  }
  std::vector<NodeId> order(size(), kRoot);
  std::vector<NodeId> next_child_place(size(), 1);
  for (NodeId id = 1; id < size(); ++id) {
    NodeId& place = next_child_place[nodes_[id].parent];
    order[place] = id;
    next_child_place[id] = place + 1;
    place += subtree_sizes[id];
  }
  return order;
}

}  // namespace harrow::profile
