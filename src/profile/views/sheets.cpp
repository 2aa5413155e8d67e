#include "profile/views/sheets.hpp"

#include <algorithm>
#include <map>

#include "profile/join/kernel_name.hpp"
#include "profile/text.hpp"
#include "profile/views/traces.hpp"

namespace harrow::profile {
namespace {

std::vector<std::string> labels_of(const CallTree& tree) {
  std::vector<std::string> labels{"(whole run)"};
  std::unordered_map<std::string_view, std::string> short_names;
  std::map<std::pair<NodeId, std::string_view>, int> uses;
  for (NodeId id = 1; id < tree.size(); ++id) {
    const Node& node = tree[id];
    if (node.kind != NodeKind::kKernel) {
      labels.emplace_back(node.name);
      continue;
    }
    const auto [entry, is_new] = short_names.try_emplace(node.name);
    if (is_new) entry->second = short_name(node.name);
    const int use = ++uses[{node.parent, entry->second}];
    labels.push_back(use == 1 ? entry->second : concat(entry->second, " (", use, ")"));
  }
  return labels;
}

std::string key_text(const Metadata& key) {
  std::string text;
  for (const auto& [name, value] : key) text += concat(name, "=", value, ", ");
  return text;
}

std::string size_text(double size) {
  std::string text;
  append_value(
      size == std::floor(size) && size < 1e15 ? static_cast<std::int64_t>(size) : Value(size),
      text);
  return text;
}

std::string leaders_text(const std::vector<NodeId>& leaders, const std::vector<double>& shares,
                         const std::vector<std::string>& labels, const std::string& target) {
  constexpr double kLeastShare = 5;
  std::vector<std::string> parts;
  for (const NodeId id : leaders) {
    if (parts.empty() || shares[id] >= kLeastShare)
      parts.push_back(concat(labels[id], " (", std::llround(shares[id]), "%)"));
  }
  return parts.empty() ? "" : concat("At ", target, " these dominate: ", join(parts, ", "), ".");
}

std::string title_of(const Ensemble& runs, const Metadata& key = {}) {
  std::string title = key_text(key);
  if (runs.runs().size() != 1) return concat(title, "mean of ", runs.runs().size(), " runs");
  const Run& run = *runs.runs()[0];
  title += run.file;
  if (run.report && run.report->file != run.file) title += " with " + run.report->file;
  return run.ranks.size() > 1 ? concat(title, ", mean of ", run.ranks.size(), " ranks") : title;
}

/// What all the runs agree on, to a tenth: they may have run on different machines.
std::optional<double> common_peak(const Ensemble& runs, std::optional<double> Run::* member) {
  std::optional<double> peak;
  for (const auto& run : runs.runs()) {
    const std::optional<double> own = (*run).*member;
    if (own && peak && std::abs(*own - *peak) > 0.1 * *peak) return std::nullopt;
    peak = std::max(peak, own);
  }
  return peak;
}

class SheetMaker {
 public:
  SheetMaker(const Ensemble& runs, const View& view, Detail detail)
      : united_(unite(runs, view.other.value_or(Ensemble({})))),
        order_(united_.tree().preorder()),
        percentiles_(view.percentiles),
        detail_(detail) {
    const Catalog catalog(united_.runs());
    if (view.scaling) {
      measures_ = catalog.named_or_first(view.metrics);
      leading_ = measures_.size();
      return;
    }
    measures_ = catalog.named_or_leading(view.metrics);
    // These views spend several columns on a metric.
    const bool is_wide = view.statistics || view.other;
    if (is_wide && view.metrics.empty()) keep_main_times(view.other ? 3 : 2);
    leading_ = measures_.size();
    if (detail == Detail::kFull) add_others(is_wide ? catalog.leading() : catalog.all());
  }

  const CallTree& tree() const { return united_.tree(); }

  Sheet describe(const Ensemble& runs, std::string title, bool with_statistics) const {
    const Summary summary = united_.summarise(runs, measures_);
    Sheet sheet{std::move(title), rows_of(summary.is_present), summary.is_inexact};
    for (std::size_t i = 0; i < measures_.size(); ++i) {
      sheet.columns.push_back(column(summary, i, with_statistics ? "mean" : "", &Statistics::mean));
      if (!with_statistics) continue;
      sheet.columns.push_back(column(summary, i, "median", &Statistics::median));
      sheet.columns.push_back(column(summary, i, "min", &Statistics::min));
      sheet.columns.push_back(column(summary, i, "max", &Statistics::max));
      sheet.columns.push_back(column(summary, i, "std", &Statistics::deviation));
      for (const double percent : percentiles_) {
        sheet.columns.push_back(
            column(summary, i, percentile_name(percent),
                   [&](const Statistics& of) { return of.percentile(percent); }));
      }
      sheet.columns.push_back(column(summary, i, "runs", &Statistics::runs));
      sheet.columns.back().unit.clear();
      sheet.columns.back().is_time = false;
    }
    sheet.peak_bandwidth = common_peak(runs, &Run::peak_bandwidth);
    sheet.peak_flop_rate = common_peak(runs, &Run::peak_flop_rate);
    add_traces(runs, sheet);
    return sheet;
  }

  /// A sheet for each measure.
  void model(const Group& group, const Scaling& scaling, Sheets& made) const {
    const NodeModeller modeller(group.runs, scaling);
    const Summary summary = united_.summarise(group.runs, measures_);
    const std::string target = "p = " + size_text(modeller.target());
    const std::string title =
        concat(key_text(group.key), "predicted for ", target, " from ", group.runs.runs().size(),
               " runs with ", scaling.parameter, " ", size_text(modeller.sizes().front()), " to ",
               size_text(modeller.sizes().back()));
    for (std::size_t i = 0; i < measures_.size(); ++i) {
      const auto models = modeller.model(tree(), measures_[i], summary.of_measure[i]);
      Sheet sheet{title, rows_of(summary.is_present), summary.is_inexact};
      const Metric& metric = measures_[i].metric;
      const std::string& name = metric.alias.empty() ? metric.name : metric.alias;
      const auto prediction = [&](const char* scope) {
        return SheetColumn{name,
                           scope,
                           concat(metric.name, " ", scope),
                           metric.unit,
                           {},
                           true,
                           is_time(metric),
                           "own " + name};
      };
      SheetColumn total = prediction("(inc)");
      SheetColumn own = prediction("(exc)");
      SheetColumn share{"share", "(exc)", "share", "%"};
      SheetColumn error{"error", "", "error", "%"};
      sheet.remarks_title = "model (exc)";
      for (const NodeModel& model : models) {
        total.values.push_back(model.total);
        own.values.push_back(model.predicted);
        share.values.push_back(model.share);
        error.values.push_back(model.law ? 100 * model.law->error : NAN);
        sheet.remarks.push_back(model.law                    ? model.law->text()
                                : model.observations.empty() ? ""
                                                             : "too few sizes");
      }
      const std::vector<NodeId> leaders = heaviest(share.values, kMostLeaders);
      sheet.conclusion = leaders_text(leaders, share.values, made.labels, target);
      sheet.columns = {total, own, share, error};
      sheet.traces.parameter = scaling.parameter;
      trace_models(modeller, leaders, models, sheet.traces);
      made.sheets.push_back(std::move(sheet));
    }
  }

  Sheet compare(const Ensemble& baseline, const Ensemble& other, std::string title) const {
    const Summary before = united_.summarise(baseline, measures_);
    Summary after = united_.summarise(other, measures_);
    for (NodeId id = 0; id < tree().size(); ++id) {
      if (before.is_present[id]) after.is_present[id] = true;
      if (before.is_inexact[id]) after.is_inexact[id] = true;
    }
    Sheet sheet{std::move(title), rows_of(after.is_present), after.is_inexact};
    for (std::size_t i = 0; i < measures_.size(); ++i) {
      const SheetColumn first = column(before, i, "A", &Statistics::mean);
      const SheetColumn second = column(after, i, "B", &Statistics::mean);
      SheetColumn ratio = column(after, i, "B/A", &Statistics::mean);
      ratio.unit = kRatio;
      for (NodeId id = 0; id < tree().size(); ++id) ratio.values[id] /= first.values[id];
      sheet.columns.insert(sheet.columns.end(), {first, second, ratio});
      add_intervals(ratio_intervals(before.of_measure[i], after.of_measure[i]), i, sheet);
    }
    add_traces(baseline.followed_by(other), sheet);
    return sheet;
  }

 private:
  static constexpr std::size_t kMostLeaders = 6;

  void add_traces(const Ensemble& runs, Sheet& sheet) const {
    if (detail_ == Detail::kFull && !measures_.empty())
      trace_runs(united_, runs, measures_[0], sheet.traces);
  }

  /// After the column of their ratios. Those of the first measure are also put in words.
  void add_intervals(const std::vector<Interval>& intervals, std::size_t index,
                     Sheet& sheet) const {
    if (std::ranges::all_of(intervals, [](auto& each) { return std::isnan(each.low); })) return;
    SheetColumn& ratio = sheet.columns.back();
    const bool is_time = std::exchange(ratio.is_time, false);  // so that noise is not coloured
    SheetColumn lows{"",         "low", measures_[index].name() + ": low",
                     ratio.unit, {},    ratio.is_leading};
    SheetColumn highs{"",         "high", measures_[index].name() + ": high",
                      ratio.unit, {},     ratio.is_leading};
    for (const auto& [low, high] : intervals) {
      lows.values.push_back(low);
      highs.values.push_back(high);
      if (index > 0) continue;
      sheet.remarks.emplace_back(low > 1 ? (is_time ? "slower" : "higher")
                                         : (high < 1 ? (is_time ? "faster" : "lower") : ""));
    }
    sheet.columns.insert(sheet.columns.end(), {lows, highs});
    sheet.conclusion =
        "All of a metric's intervals, from low to high, hold together with 95% confidence.";
  }

  /// The first measure, and then the totals of other clocks, such as the GPU's.
  void keep_main_times(std::size_t most) {
    std::vector<Measure> kept;
    for (const Measure& measure : measures_) {
      const bool is_total = is_time(measure.metric) && measure.is_derived &&
                            measure.metric.scope == Scope::kExclusive &&
                            measure.over_ranks == OverRanks::kMean;
      if (kept.empty() || (is_total && kept.size() < most)) kept.push_back(measure);
    }
    measures_ = std::move(kept);
  }

  void add_others(const std::vector<Measure>& others) {
    std::unordered_set<std::string> names;
    for (const Measure& measure : measures_) names.insert(measure.name());
    for (const Measure& measure : others) {
      // On kernels, a counter's inclusive value is its own, so one column serves for both.
      const Metric& metric = measure.metric;
      const bool is_counter = contains(metric.name, "__") || metric.name.starts_with("harrow.");
      const bool is_repeat = is_counter && metric.scope == Scope::kExclusive && !measure.is_derived;
      if (metric.rollup == Rollup::kSame || is_repeat || !names.insert(measure.name()).second)
        continue;
      measures_.push_back(measure);
    }
  }

  std::vector<NodeId> rows_of(std::vector<bool> is_shown) const {
    for (NodeId id = tree().size() - 1; id != CallTree::kRoot; --id) {
      if (is_shown[id]) is_shown[tree()[id].parent] = true;
    }
    std::vector<NodeId> rows = order_;
    std::erase_if(rows, [&](NodeId id) { return !is_shown[id]; });
    return rows;
  }

  template <class Figure>
  SheetColumn column(const Summary& summary, std::size_t index, std::string_view figure_name,
                     Figure figure) const {
    const Measure& measure = measures_[index];
    const Metric& metric = measure.metric;
    SheetColumn made{metric.alias.empty() ? metric.name : metric.alias,
                     std::string(trim(measure.suffix())),
                     measure.name(),
                     metric.unit,
                     {},
                     index < leading_,
                     is_time(metric),
                     measure.title()};
    if (!figure_name.empty()) {
      // Of a measure's several columns, only the first has its title.
      made.title = figure_name == "A" || figure_name == "mean" ? measure.title() : "";
      made.subtitle = figure_name;
      made.name += concat(": ", figure_name);
    }
    for (const Statistics& each : summary.of_measure[index]) {
      made.values.push_back(each.runs == 0 ? NAN : static_cast<double>(std::invoke(figure, each)));
    }
    return made;
  }

  UnitedTree united_;
  std::vector<NodeId> order_;
  std::vector<double> percentiles_;
  Detail detail_;
  std::vector<Measure> measures_;
  std::size_t leading_ = 0;
};

}  // namespace

Sheets make_sheets(const Ensemble& runs, const View& view, Detail detail) {
  const SheetMaker maker(runs, view, detail);
  Sheets made{maker.tree(), labels_of(maker.tree())};
  if (view.other) {
    const auto side = [&](const Ensemble& some) {
      const std::vector<Group> groups = some.group_by(view.group_keys);
      return title_of(some, groups.size() == 1 ? groups[0].key : Metadata{});
    };
    made.sheets.push_back(
        maker.compare(runs, *view.other, concat("A: ", side(runs), "; B: ", side(*view.other))));
    return made;
  }
  if (view.scaling) {
    for (const Group& group : runs.group_by(view.group_keys))
      maker.model(group, *view.scaling, made);
    return made;
  }
  for (const Group& group : runs.group_by(view.group_keys)) {
    made.sheets.push_back(
        maker.describe(group.runs, title_of(group.runs, group.key), view.statistics));
  }
  constexpr std::size_t kMostRunsShown = 16;
  const std::size_t count = runs.runs().size();
  if (detail == Detail::kBrief || count == 1 || count > kMostRunsShown) return made;
  for (std::size_t i = 0; i < count; ++i) {
    const Ensemble one = runs.take({i});
    made.sheets.push_back(maker.describe(one, title_of(one), false));
  }
  return made;
}

}  // namespace harrow::profile
