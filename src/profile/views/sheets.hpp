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
};

/// The unit of a comparison's quotient.
inline constexpr std::string_view kRatio = "×";

struct Sheet {
  std::string title;
  std::vector<NodeId> rows;  ///< depth first: the selected nodes, and those above them
  std::vector<bool> is_inexact;
  std::vector<SheetColumn> columns;
  std::optional<double> peak_bandwidth;
  std::optional<double> peak_flop_rate;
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
