// What the terminal and the page both show: a tree, and sheets of figures for its nodes.
#pragma once

#include "harrow/profile/views.hpp"

namespace harrow::profile {

struct SheetColumn {
  std::string title;
  std::string subtitle;  ///< such as `(inc)` or `median`
  std::string name;      ///< the measure's in full
  std::string unit;
  std::vector<double> values;  ///< by node, NaN for none
  bool is_leading = true;
  bool is_time = false;  ///< or a ratio of times, so that more is worse
  std::string metric;    ///< the measure's title
};

/// The unit of a comparison's quotient.
inline constexpr std::string_view kRatio = "×";

/// One node's points in a chart.
struct Trace {
  NodeId node;
  std::vector<double> x;
  std::vector<double> y;
};

/// The first measure of the nodes that matter most, for the page's charts.
struct Traces {
  std::vector<std::string> run_names;
  std::vector<Trace> by_run;
  std::vector<Trace> by_iteration;
  std::string parameter;
  std::vector<Trace> by_size;
  std::vector<Trace> curves;  ///< of the same nodes' laws
};

struct Sheet {
  std::string title;
  std::vector<NodeId> rows;  ///< depth first: the selected nodes, and those above them
  std::vector<bool> is_inexact;
  std::vector<SheetColumn> columns;
  std::optional<double> peak_bandwidth;
  std::optional<double> peak_flop_rate;
  std::string remarks_title;
  std::vector<std::string> remarks;  ///< by node, or none: a last column, of words
  std::string conclusion;
  Traces traces;
};

struct Sheets {
  CallTree tree;
  std::vector<std::string> labels;  ///< short, and different among siblings
  std::vector<Sheet> sheets;
};

enum class Detail : std::uint8_t {
  kBrief,
  kFull,  ///< with every numeric metric and with a sheet for each of a few runs
};

Sheets make_sheets(const Ensemble& runs, const View& view, Detail detail);

}  // namespace harrow::profile
