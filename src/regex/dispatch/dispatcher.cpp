#include "regex/dispatch/dispatcher.hpp"

#include "columns/batch_reader.hpp"
#include "columns/concatenate.hpp"
#include "harrow/regex/stages.hpp"
#include "regex/dispatch/pipeline.hpp"
#include "regex/dispatch/settings.hpp"
#include "regex/dispatch/thread_pool.hpp"

namespace harrow::regex {
namespace {

/// Several for each thread, so that one slow range does not leave the others idle.
constexpr std::size_t kRangesPerThread = 4;
/// Less is not worth waking a thread for.
constexpr std::size_t kLeastRangeBytes = std::size_t{256} << 10;
/// After one part in this many, the result's buffers are sized for the whole range.
constexpr std::size_t kPartsPerSample = 32;
constexpr double kSizeMargin = 1.2;

/// A result has no validity bits until its first batch with nulls, and all of them from then on.
void mark_null_rows(const Batch& batch, ArrayData& result) {
  columns::Bitmap& validity = result.validity;
  if (validity.size() == result.size() || (validity.empty() && batch.validity == nullptr)) return;
  if (batch.validity == nullptr) return validity.append_ones(batch.rows);
  validity.append_ones(result.size() - batch.rows - validity.size());
  validity.append(*batch.validity);
}

void expect_growth(ArrayData& result, double factor) {
  try {
    if (factor > kSizeMargin) result.reserve_times(kSizeMargin * factor);
  } catch (const std::bad_alloc&) {
    return;  // it was a guess, and the real result may well fit
  }
}

void run_range(const Choice& choice, const Operation& operation, const columns::Source& source,
               columns::RowRange range, ArrayData& result) {
  Pipeline pipeline(choice);
  const Operation::Writer write = operation.make_writer();
  columns::BatchReader reader(source, range);
  bool is_sized = false;
  while (const auto batch = reader.next(pipeline.batch_bytes())) {
    stop_if_interrupted();
    MatchTable& table = pipeline.run(*batch);
    const Stage stage("write", batch->bytes(), batch->rows);
    write(*batch, table, result);
    mark_null_rows(*batch, result);
    if (!is_sized && reader.work_read() * kPartsPerSample >= range.work) {
      expect_growth(result, static_cast<double>(range.work) / reader.work_read());
      is_sized = true;
    }
  }
}

ArrayData concatenate(std::vector<ArrayData> parts, std::size_t thread_count) {
  if (parts.size() == 1) return std::move(parts[0]);
  const Stage stage("concatenate");
  std::vector<const ArrayData*> pointers;
  pointers.reserve(parts.size());
  for (const ArrayData& part : parts) pointers.push_back(&part);
  ArrayData whole = parts[0].empty_like();
  columns::Copies copies;
  plan_concatenation(whole, pointers, copies);
  run_tasks(copies.size(), thread_count, [&](std::size_t i) { copies[i](); });
  return whole;
}

}  // namespace

ArrayData dispatch(const Program& program, const Operation& operation,
                   const columns::Source& source, Device device) {
  const Stage stage(operation.name, text_bytes(source), source.text_rows());
  const Choice choice = choose(program, operation, device, preferred_matcher());
  const std::size_t thread_count = threads();
  const std::vector<columns::RowRange> ranges = divide_rows(
      source, thread_count == 1 ? 1 : thread_count * kRangesPerThread, kLeastRangeBytes);
  std::vector<ArrayData> parts;
  parts.reserve(ranges.size());
  for (std::size_t i = 0; i < ranges.size(); ++i) parts.push_back(operation.result.empty_like());
  run_tasks(ranges.size(), thread_count,
            [&](std::size_t i) { run_range(choice, operation, source, ranges[i], parts[i]); });
  ArrayData result = concatenate(std::move(parts), thread_count);
  result.finish();
  if (source.is_dictionary) return spread_over_indices(result, source);
  return result;
}

std::string explain(const Program& program, const Operation& operation, Device device) {
  return describe(choose(program, operation, device, preferred_matcher()));
}

}  // namespace harrow::regex
