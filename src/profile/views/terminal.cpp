// The call tree as text: names on the left, and a column for each measure.
#include <algorithm>
#include <cmath>

#include "base/utf8.hpp"
#include "profile/analysis/measures.hpp"
#include "profile/join/kernel_name.hpp"
#include "profile/text.hpp"
#include "profile/views/sheets.hpp"

namespace harrow::profile {
namespace {

constexpr std::string_view kBold = "1";
constexpr std::string_view kFaint = "2";
constexpr std::string_view kRed = "31";
constexpr std::string_view kGreen = "32";
constexpr std::string_view kYellow = "33";
constexpr std::string_view kCyan = "36";

std::string with_digits(double value, std::chars_format format, int digits) {
  char text[400];
  return {text, std::to_chars(text, text + sizeof text, value, format, digits).ptr};
}

std::string three_digits(double value) {
  const double size = std::abs(value);
  if (size == 0) return "0";
  if (size < 0.1 || size >= 1e6) return with_digits(value, std::chars_format::general, 3);
  return with_digits(value, std::chars_format::fixed, size < 9.995 ? 2 : (size < 99.95 ? 1 : 0));
}

std::string format_figure(double value, std::string_view unit) {
  if (!std::isfinite(value)) return "";
  if (unit == "%" || unit == kRatio) return concat(three_digits(value), unit);
  const bool is_time = unit == "sec" || unit == "ns";
  if (unit == "ns") value *= 1e-9;
  if (is_time) unit = "s";
  if (unit == "byte") unit = "B";
  if (unit == "byte/s") unit = "B/s";
  if (unit == "hz") unit = "Hz";
  constexpr std::string_view kPrefixes[] = {"n", "µ", "m", "", "k", "M", "G", "T", "P"};
  std::size_t prefix = 3;
  const bool is_whole =
      !is_time && value == std::round(value) && std::abs(value) < (unit.empty() ? 1e6 : 1e3);
  while (is_time && value != 0 && std::abs(value) < 0.9995 && prefix > 0) value *= 1e3, --prefix;
  while (!is_time && !is_whole && std::abs(value) >= 999.5 && prefix < 8) value /= 1e3, ++prefix;
  const std::string number = is_whole ? concat(std::llround(value)) : three_digits(value);
  return concat(number, unit.empty() ? "" : " ", kPrefixes[prefix], printable(unit));
}

/// Takes the middle out, since both ends of a name tell it from its neighbours.
std::string fit(const std::string& text, std::size_t width) {
  if (display_width(text) <= width) return text;
  std::size_t head = 0;
  std::size_t tail = text.size();
  for (std::size_t used = 1;;) {
    const bool takes_head = 2 * head < text.size() - tail;
    const std::uint8_t* bytes = harrow::bytes_of(text);
    const std::size_t length = takes_head ? harrow::decode(text, head).length
                                          : harrow::decode_before(bytes, bytes + tail).length;
    used += display_width(text.substr(takes_head ? head : tail - length, length));
    if (used > width) return concat(text.substr(0, head), "…", text.substr(tail));
    if (takes_head) {
      head += length;
    } else {
      tail -= length;
    }
  }
}

class TreePrinter {
 public:
  TreePrinter(const Sheets& all, const Sheet& sheet, const TreeStyle& style)
      : all_(all), tree_(all.tree), sheet_(sheet), style_(style), rows_(sheet.rows) {
    const auto has_total = [](auto& column) {
      return std::isfinite(column.values[CallTree::kRoot]);
    };
    has_root_ = std::ranges::any_of(sheet.columns, has_total);
    if (!has_root_) std::erase(rows_, CallTree::kRoot);
    std::size_t figures_width = 0;
    for (const SheetColumn& column : sheet.columns) {
      columns_.push_back(lay_out(column));
      figures_width += 2 + columns_.back().width;
    }
    draw_names(std::max(style.width, figures_width + kLeastNameWidth) - figures_width);
  }

  void print(std::string& out) const {
    out += paint(printable(sheet_.title), kBold) + "\n";
    print_headings(&Column::title, sheet_.remarks_title, kBold, out);
    print_headings(&Column::subtitle, "", kFaint, out);
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const auto& [branches, label] = names_[row];
      const NodeKind kind = tree_[rows_[row]].kind;
      out += paint(branches, kFaint);
      out += paint(label,
                   kind == NodeKind::kKernel ? kCyan : (kind == NodeKind::kApiCall ? kFaint : ""));
      out.append(
          name_width_ - std::min(name_width_, display_width(branches) + display_width(label)), ' ');
      for (const Column& column : columns_) {
        const std::string& cell = column.cells[row];
        out +=
            paint(aligned(cell, column.width), cell.empty() ? "" : colour_of(column, rows_[row]));
      }
      if (!sheet_.remarks.empty()) out += "  " + paint_remark(sheet_.remarks[rows_[row]]);
      out.erase(out.find_last_not_of(' ') + 1) += '\n';
    }
    if (!sheet_.conclusion.empty()) out += printable(sheet_.conclusion) + "\n";
    if (std::ranges::any_of(rows_, [&](NodeId id) { return sheet_.is_inexact[id]; })) {
      out += "≈ marks a kernel whose launches were matched inexactly.\n";
    }
  }

 private:
  static constexpr std::size_t kLeastNameWidth = 48;
  static constexpr std::size_t kLeastLabelWidth = 24;

  struct Column {
    const SheetColumn* source;
    std::string title;
    std::string subtitle;
    std::size_t width;
    double greatest = 0;
    std::vector<std::string> cells;
  };

  Column lay_out(const SheetColumn& source) const {
    Column column{&source, printable(source.title), source.subtitle};
    column.width = std::max(display_width(column.title), column.subtitle.size());
    for (const NodeId id : rows_) {
      column.cells.push_back(format_figure(source.values[id], source.unit));
      column.width = std::max(column.width, display_width(column.cells.back()));
      column.greatest = std::fmax(column.greatest, source.values[id]);
    }
    return column;
  }

  void print_headings(std::string Column::* heading, const std::string& last,
                      std::string_view colour, std::string& out) const {
    std::string line(name_width_, ' ');
    for (const Column& column : columns_) line += aligned(column.*heading, column.width);
    line += "  " + last;
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty()) out += paint(line, colour) + "\n";
  }

  void draw_names(std::size_t room) {
    std::vector<NodeId> last_child(tree_.size());
    for (const NodeId id : rows_) last_child[tree_[id].parent] = id;
    std::vector<std::string> stems(1);  // for each depth, what is drawn to the left of its children
    for (const NodeId id : rows_) {
      const Node& node = tree_[id];
      const bool is_top = node.depth == (has_root_ ? 0 : 1);
      const bool is_last = last_child[node.parent] == id;
      stems.resize(node.depth + 1);
      std::string branches = is_top ? "" : stems[node.depth - 1] + (is_last ? "└ " : "├ ");
      stems[node.depth] = is_top ? "" : stems[node.depth - 1] + (is_last ? "  " : "│ ");
      const bool is_full = style_.full_names && id != CallTree::kRoot;
      std::string label =
          (sheet_.is_inexact[id] ? "≈ " : "") + printable(is_full ? node.name : all_.labels[id]);
      const std::size_t indent = display_width(branches);
      if (!is_full) label = fit(label, std::max(room, indent + kLeastLabelWidth) - indent);
      name_width_ = std::max(name_width_, is_full ? std::min(room, indent + display_width(label))
                                                  : indent + display_width(label));
      names_.emplace_back(std::move(branches), std::move(label));
    }
  }

  /// Ratios are coloured by their direction, and times by their share of the greatest.
  static std::string_view colour_of(const Column& column, NodeId id) {
    const double value = column.source->values[id];
    if (!column.source->is_time) return "";
    if (column.source->unit == kRatio) return value > 1.05 ? kRed : (value < 0.95 ? kGreen : "");
    const double share = value / column.greatest;
    if (share >= 0.1) return share >= 0.5 ? kRed : kYellow;
    return share >= 0.01 ? kGreen : kFaint;
  }

  std::string paint_remark(const std::string& remark) const {
    return paint(remark, remark == "slower" ? kRed : (remark == "faster" ? kGreen : ""));
  }

  static std::string aligned(const std::string& text, std::size_t width) {
    return std::string(2 + width - display_width(text), ' ') + text;
  }

  std::string paint(const std::string& text, std::string_view code) const {
    return style_.colour && !code.empty() && !text.empty()
               ? concat("\x1b[", code, "m", text, "\x1b[0m")
               : text;
  }

  const Sheets& all_;
  const CallTree& tree_;
  const Sheet& sheet_;
  const TreeStyle& style_;
  std::vector<NodeId> rows_;
  bool has_root_ = false;
  std::vector<Column> columns_;
  std::vector<std::pair<std::string, std::string>> names_;
  std::size_t name_width_ = 0;
};

void print_unmatched(const Ensemble& runs, std::string& out) {
  constexpr std::size_t kMostListed = 20;
  std::size_t count = 0;
  for (const auto& run : runs.runs()) {
    bool has_heading = false;
    for (const Match& match : run->matches) {
      if (match.node || ++count > kMostListed) continue;
      if (!has_heading)
        out +=
            concat("\nUnmatched in ", printable(run->report->file), " (--why N explains one):\n");
      has_heading = true;
      const Launch& launch = run->report->launches[match.launches[0]];
      out += concat("  launch ", match.launches[0]);
      if (match.launches.size() > 1) out += concat(" and ", match.launches.size() - 1, " more");
      const auto place = [](const std::vector<std::string_view>& path, std::string_view kernel) {
        return printable(concat(join(path, " / "), path.empty() ? "" : " / ", short_name(kernel))) +
               "\n";
      };
      out += concat(": ", match.reason, "\n    launched: ", place(launch.nvtx, launch.demangled));
      for (const NodeId id : match.candidates) {
        out += "    nearest:  " + place(run->tree.path(id), run->tree[id].name);
      }
    }
  }
  if (count > kMostListed)
    out += concat("  and ", count - kMostListed, " more: --unmatched lists all\n");
}

}  // namespace

std::string draw_tree(const Ensemble& runs, const View& view, const TreeStyle& style) {
  const Sheets all = make_sheets(runs, view, Detail::kBrief);
  std::string out;
  for (const Sheet& sheet : all.sheets) {
    if (!out.empty()) out += '\n';
    TreePrinter(all, sheet, style).print(out);
  }
  print_unmatched(runs, out);
  if (view.other) print_unmatched(*view.other, out);
  return out;
}

}  // namespace harrow::profile
