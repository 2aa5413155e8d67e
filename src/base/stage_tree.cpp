#include "base/stage_tree.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <list>
#include <mutex>

#include "base/mutex.hpp"

#ifdef HARROW_WITH_CUDA
#include <nvtx3/nvToolsExt.h>
#endif

namespace harrow {

/// Nodes are never freed, so a stage may outlast its recording.
struct StageNode {
  std::string name;
  StageNode* parent = nullptr;
  std::list<StageNode> children;
  StageTotal total;
};

namespace {

std::atomic<bool> recording = false;
Mutex tree_mutex;

StageNode& root() {
  static auto* node = new StageNode;
  return *node;
}

std::int64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Moves the totals under `node` to `totals`.
void collect(StageNode& node, std::vector<std::string> path, std::vector<StageTotal>& totals) {
  path.emplace_back();
  for (StageNode& child : node.children) {
    path.back() = child.name;
    const std::size_t place = totals.size();
    totals.push_back(child.total);
    totals.back().path = path;
    child.total = {};
    collect(child, path, totals);
    if (totals.size() == place + 1 && totals.back().calls == 0) totals.pop_back();
  }
}

std::vector<StageTotal> switch_recording(bool on) {
  const std::scoped_lock lock(tree_mutex);
  recording = on;
  std::vector<StageTotal> totals;
  collect(root(), {}, totals);
  return totals;
}

}  // namespace

bool is_recording_stages() { return recording.load(std::memory_order_relaxed); }

StageNode*& current_stage() {
  thread_local StageNode* node = nullptr;
  return node;
}

Stage::Stage(const char* name, std::uint64_t bytes, std::uint64_t rows)
    : bytes_(bytes), rows_(rows) {
  if (is_recording_stages()) {
    const std::scoped_lock lock(tree_mutex);
    StageNode*& current = current_stage();
    std::list<StageNode>& siblings = (current != nullptr ? *current : root()).children;
    auto found = std::ranges::find(siblings, name, &StageNode::name);
    if (found == siblings.end()) found = siblings.insert(found, {name, current});
    current = node_ = &*found;
    start_nanoseconds_ = now();
  }
#ifdef HARROW_WITH_CUDA
  nvtxRangePushA(name);
#endif
}

Stage::~Stage() {
#ifdef HARROW_WITH_CUDA
  nvtxRangePop();
#endif
  if (node_ == nullptr) return;
  const std::int64_t nanoseconds = now() - start_nanoseconds_;
  const std::scoped_lock lock(tree_mutex);
  StageTotal& total = node_->total;
  ++total.calls;
  total.seconds += 1e-9 * static_cast<double>(nanoseconds);
  total.bytes += bytes_;
  total.rows += rows_;
  current_stage() = node_->parent;
}

void start_recording_stages() { switch_recording(true); }

std::vector<StageTotal> stop_recording_stages() { return switch_recording(false); }

}  // namespace harrow
