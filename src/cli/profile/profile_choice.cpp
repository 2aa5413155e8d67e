#include "cli/profile/profile_choice.hpp"

#include <arrow/buffer.h>
#include <arrow/c/bridge.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>

#include <algorithm>

#include "files/io/errors.hpp"
#include "profile/text.hpp"

namespace harrow::cli {
namespace {

using profile::Ensemble;
using profile::fail;
using profile::quote;

double real_number(const char* option, std::string_view text) {
  const auto number = profile::parse<double>(text);
  if (!number) fail(option, " takes a number, not ", quote(text));
  return *number;
}

profile::Table decode_parquet(std::string_view bytes) {
  const std::string what = "it cannot be read as Parquet";
  const auto source =
      std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes));
  const auto file =
      files::unwrap(parquet::arrow::OpenFile(source, arrow::default_memory_pool()), what);
  const auto batches = files::unwrap(file->GetRecordBatchReader(), what);
  const auto batch =
      files::unwrap(files::unwrap(batches->ToTable(), what)->CombineChunksToBatch(), what);
  files::check(batch->ValidateFull(), what);
  ArrowSchema schema{};
  ArrowArray array{};
  files::check(arrow::ExportRecordBatch(*batch, &array, &schema), what);
  profile::Table table = profile::Table::import_lists(schema, array);
  schema.release(&schema);
  array.release(&array);
  return table;
}

/// The two sides of --compare.
std::vector<profile::Group> sides_of(const ProfileInvocation& invocation, const Ensemble& runs,
                                     profile::View& view) {
  if (view.group_keys.empty() && runs.runs().size() == 2)
    return {{{}, runs.take({0})}, {{}, runs.take({1})}};
  if (view.group_keys.empty() && invocation.files.size() != 2) {
    fail("--compare needs two runs, not ", runs.runs().size(),
         "; or two folders, or two groups by --group-by");
  }
  if (view.group_keys.empty()) view.group_keys = {"source"};
  std::vector<profile::Group> groups = runs.group_by(view.group_keys);
  if (groups.size() != 2)
    fail("--compare needs two groups, not ", groups.size(), "; --where keeps fewer runs");
  return groups;
}

}  // namespace

std::size_t whole_number(const char* option, const std::string& text) {
  const auto number = profile::parse<std::size_t>(text);
  if (!number) fail(option, " takes a whole number, not ", quote(text));
  return *number;
}

Ensemble load_runs(const ProfileInvocation& invocation) {
  profile::LoadOptions options{invocation.reports, invocation.strict};
  if (invocation.peak_file)
    options.peak_bandwidth = profile::read_peak_bandwidth(*invocation.peak_file);
  if (invocation.max_decompressed_bytes) {
    options.max_decompressed_bytes =
        whole_number("--max-decompressed-bytes", *invocation.max_decompressed_bytes);
  }
  options.read_parquet = decode_parquet;
  return Ensemble::load(invocation.files, options);
}

Ensemble choose_runs(const ProfileInvocation& invocation, Ensemble runs) {
  const auto has_nodes = [&](const auto& run) {
    return std::ranges::count(runs.selection(run->tree), true) > 0;
  };
  for (const std::string& condition : invocation.conditions) {
    runs = runs.where(condition);
    if (runs.runs().empty()) fail("no run is left where ", condition);
  }
  for (const std::string& path : invocation.paths) {
    runs = runs.select(path);
    if (std::ranges::none_of(runs.runs(), has_nodes))
      fail("no node is on the call path ", quote(path));
  }
  if (invocation.intersection) runs = runs.intersection();
  for (const std::string& condition : invocation.statistic_conditions) {
    runs = runs.having(condition);
    if (std::ranges::none_of(runs.runs(), has_nodes)) fail("no node is left having ", condition);
  }
  return runs;
}

profile::View view_of(const ProfileInvocation& invocation, Ensemble& runs) {
  profile::View view{invocation.metrics, invocation.group_keys, invocation.statistics};
  if (invocation.inclusive || invocation.exclusive) {
    if (view.metrics.empty()) view.metrics = runs.leading_metrics();
    for (std::string& name : view.metrics) name += invocation.inclusive ? " (inc)" : " (exc)";
  }
  for (const std::string& percent : invocation.percentiles)
    view.percentiles.push_back(real_number("--percentiles", percent));
  if (invocation.model) {
    profile::Scaling& scaling = view.scaling.emplace(profile::Scaling{*invocation.model});
    if (invocation.predicted_size)
      scaling.size = real_number("--predict", *invocation.predicted_size);
  }
  if (!invocation.compare) return view;
  const std::vector<profile::Group> sides = sides_of(invocation, runs, view);
  view.other = sides[1].runs;
  runs = sides[0].runs;
  return view;
}

std::vector<std::string> find_slowdowns(const ProfileInvocation& invocation, const Ensemble& runs,
                                        const profile::View& view) {
  if (!invocation.allowed_slowdown || !view.other) return {};
  const std::string& text = *invocation.allowed_slowdown;
  // A bare 0.05 could be a share or a percentage.
  if (!text.ends_with('%'))
    fail("--fail-if-slower takes a percentage such as 5%, not ", quote(text));
  const double percent = real_number("--fail-if-slower", text.substr(0, text.size() - 1));
  profile::MetricNames metrics = view.metrics;
  if (invocation.metrics.empty() && !metrics.empty()) metrics.resize(1);
  return runs.slowdowns(*view.other, percent / 100, metrics);
}

}  // namespace harrow::cli
