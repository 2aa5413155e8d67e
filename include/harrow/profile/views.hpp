// Runs as a tree for the terminal, as a web page and as JSON.
#pragma once

#include <functional>

#include "harrow/profile/ensemble.hpp"

namespace harrow::profile {

/// What a tree or a page shows. Several runs are shown as their mean.
struct View {
  MetricNames metrics;  ///< none means the leading ones
  std::vector<std::string> group_keys;
  bool statistics = false;
  /// If set, the runs are the baseline that this is compared with.
  std::optional<Ensemble> other;
  std::vector<double> percentiles;  ///< more columns for the statistics
  std::optional<Scaling> scaling;   ///< if set, each node's model is shown
};

/// What a reader of the view should know: that it averages runs that differ, or has few sizes.
std::vector<std::string> view_warnings(const Ensemble& runs, const View& view);

struct TreeStyle {
  std::size_t width = 120;
  bool colour = false;
  bool full_names = false;
};

std::string draw_tree(const Ensemble& runs, const View& view = {}, const TreeStyle& style = {});

/// One HTML file that loads nothing else.
std::string draw_page(const Ensemble& runs, const View& view = {});

/// Takes the output piece by piece.
using Sink = std::function<void(std::string_view)>;

/// `{"profiles": [...], "nodes": [...], "unmatched": [...]}`
void write_json(const Ensemble& runs, const MetricNames& metrics, const Sink& sink);
/// `{"launches": [...]}`
void write_launches_json(const Ensemble& runs, const MetricNames& metrics, const Sink& sink);
/// `{name: [an object for each row]}`
void write_json(const Table& table, std::string_view name, const Sink& sink);

}  // namespace harrow::profile
