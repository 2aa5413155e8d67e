#include "regex/run/dispatcher.hpp"

#include "base/thread_pool.hpp"
#include "columns/batch_reader.hpp"
#include "columns/concatenate.hpp"
#include "columns/repeated_views.hpp"
#include "harrow/regex/stages.hpp"
#include "regex/cuda/launch/host_column.hpp"
#include "regex/cuda/launch/resident_column.hpp"
#include "regex/cuda/launch/transfer.hpp"
#include "regex/meta/settings.hpp"
#include "regex/run/ordered_result.hpp"
#include "regex/run/range_order.hpp"

namespace harrow::regex {
namespace {

/// Several for each thread, so that one slow range does not leave the others idle.
constexpr std::size_t kRangesPerThread = 16;
/// Less is not worth waking a thread for. With more, its result would not stay in cache.
constexpr std::size_t kLeastRangeBytes = std::size_t{128} << 10;
constexpr std::size_t kMostRangeBytes = std::size_t{512} << 10;
/// After one part in this many, the result's buffers are sized for the whole range.
constexpr std::size_t kPartsPerSample = 32;

/// A worker that has met a larger batch is not kept between calls, for the scratch that it holds.
constexpr std::size_t kLargestKeptBatch = std::size_t{1} << 20;

/// A character beyond ASCII has two in a row, and the length in a gap between rows seldom has.
bool has_two_high_bytes(const Batch& batch) {
  std::uint8_t bits = 0;
  for (std::size_t at = 1, size = batch.bytes(); at < size; ++at)
    bits |= batch.text[at - 1] & batch.text[at];
  return bits >= 0x80;
}

/// Returns the bytes of its largest batch.
std::size_t run_batches(const Job& job, BatchWorker& worker, const columns::Source& source,
                        columns::RowRange range, ArrayData& result) {
  columns::BatchReader reader(source, range, worker.allows_gaps());
  bool is_sized = false;
  std::size_t largest = 0;
  while (const auto batch = reader.next(worker.batch_bytes())) {
    stop_if_interrupted();
    try {
      run_batch(worker, *batch, result);
    } catch (RowError& error) {
      error.row += batch->first_row;
      throw;
    }
    if (job.saw_non_ascii != nullptr && !*job.saw_non_ascii && has_two_high_bytes(*batch))
      *job.saw_non_ascii = true;
    largest = std::max<std::size_t>(largest, batch->bytes());
    if (!is_sized && reader.work_read() * kPartsPerSample >= range.work) {
      result.expect_growth(static_cast<double>(range.work) / reader.work_read());
      is_sized = true;
    }
  }
  return largest;
}

std::size_t run_range(const Job& job, BatchWorker& worker, const columns::Source& source,
                      columns::RowRange range, ArrayData& result) {
  if (!worker.allows_merging() || !columns::RepeatedViews::are_common(source, range))
    return run_batches(job, worker, source, range, result);
  std::size_t largest = 0;
  for (columns::RepeatedViews views(source, range); views.next_block();) {
    const columns::Source& distinct = views.distinct();
    ArrayData answers = result.empty_like(nullptr);
    try {
      const columns::RowRange all{0, distinct.text_rows(), work_of(distinct)};
      largest = std::max(largest, run_batches(job, worker, distinct, all, answers));
    } catch (RowError& error) {
      error.row = views.first_row_of(error.row);
      throw;
    }
    answers.finish();
    append_rows(result, answers, views.places());
  }
  return largest;
}

ArrayData concatenate(std::vector<ArrayData> parts) {
  if (parts.size() == 1) return std::move(parts[0]);
  const Stage stage("concatenate");
  std::vector<const ArrayData*> pointers;
  pointers.reserve(parts.size());
  for (const ArrayData& part : parts) pointers.push_back(&part);
  ArrayData whole = parts[0].empty_like();
  columns::Copies copies;
  plan_concatenation(whole, pointers, copies);
  run_tasks(copies.size(), threads(), [&](std::size_t i) { copies[i](); });
  return whole;
}

ArrayData run_on_cpu(const Job& job, const columns::Source& source) {
  const std::size_t thread_count = threads();
  const std::size_t count = thread_count == 1 ? 1
                                              : std::max(thread_count * kRangesPerThread,
                                                         work_of(source) / kMostRangeBytes);
  const std::vector<columns::RowRange> ranges = divide_rows(source, count, kLeastRangeBytes);
  Pool<BatchWorker> own_workers;
  const auto run = [&](columns::RowRange range, ArrayData& result) {
    std::shared_ptr<BatchWorker> worker = own_workers.take();
    const bool is_own = worker != nullptr || job.kept_workers == nullptr;
    if (!is_own) worker = job.kept_workers->take();
    if (!worker) worker = job.make_batch_worker();
    const bool is_large = run_range(job, *worker, source, range, result) > kLargestKeptBatch;
    (is_own || is_large ? own_workers : *job.kept_workers).put(std::move(worker));
  };
  if (ranges.size() == 1) {
    ArrayData result = job.result.empty_like();
    run(ranges[0], result);
    return result;
  }
  OrderedResult result(job.result, ranges);
  run_ranges(ranges, thread_count, [&](std::size_t i) {
    OrderedResult::Part part = result.new_part();
    run(ranges[i], *part);
    result.add(i, std::move(part));
  });
  return std::move(result).whole();
}

ArrayData run_through_device(const Job& job, const columns::Source& source) {
  cuda::Backend& backend = cuda::backend_for(job.device);
  const LaunchTable table = launch_table();
  const std::size_t streams = std::min<std::size_t>(threads(), table.host_streams);
  const std::vector<columns::RowRange> ranges = divide_rows(source, streams, table.chunk_bytes);
  std::vector<std::vector<ArrayData>> chunks(ranges.size());
  run_tasks(ranges.size(), streams, [&](std::size_t i) {
    chunks[i] = cuda::run_in_chunks(backend, job, source, ranges[i]);
  });
  std::vector<ArrayData> parts;
  for (std::vector<ArrayData>& some : chunks) std::ranges::move(some, std::back_inserter(parts));
  if (parts.empty()) parts.push_back(job.result.empty_like());
  return concatenate(std::move(parts));
}

Array run_host_column(const Job& job, const columns::Source& source, Shape shape) {
  const Stage stage(job.name, text_bytes(source), source.text_rows());
  const auto run = job.device == Device::kCpu ? run_on_cpu : run_through_device;
  ArrayData result = run(job, source);
  result.finish();
  if (source.is_dictionary) result = spread_over_indices(result, source);
  if (shape == Shape::kExpanded) result = expand_list(result);
  return Array(std::make_shared<const ArrayData>(std::move(result)));
}

Array run_resident_column(const Job& job, const columns::Source& source, Shape shape) {
  Stage stage(job.name);
  const cuda::Stream stream(source.place);
  const cuda::ResidentColumn column(stream, source);
  stage.add(column.rows().text_bytes(), column.rows().count);
  cuda::DeviceArray result = job.make_device_worker(stream)(column.rows());
  if (shape == Shape::kExpanded)
    result = expand_list(stream, std::move(result), job.result.children[0]);
  result.finish(stream);
  return Array(std::make_shared<const cuda::DeviceArray>(std::move(result)));
}

[[noreturn]] void report(const RowError& error, const Limits& limits,
                         const columns::Source& source) {
  const bool is_entry = source.is_dictionary && source.place.device == Device::kCpu;
  const std::string row =
      (is_entry ? "entry " : "row ") + std::to_string(error.row) +
      (is_entry ? " of the dictionary" : "") +
      (error.member ? " with pattern " + std::to_string(*error.member) + " of the set" : "");
  if (error.kind == MatchError::kOutOfScratch) {
    throw RowLimitError("matching " + row + " is past the limit of 4 GiB of scratch", error.row);
  }
  throw RowLimitError("matching " + row + " is past the limit of " +
                          std::to_string(limits.steps_per_row) +
                          " steps, which backreferences and conditionals have: simplify the "
                          "pattern, or raise the limit on steps",
                      error.row);
}

}  // namespace

/// A result has no validity bits until its first batch with nulls, and all of them from then on.
void run_batch(BatchWorker& worker, const Batch& batch, ArrayData& result) {
  worker.run(batch, result);
  columns::Bitmap& validity = result.validity;
  if (validity.size() == result.size() || (validity.empty() && batch.validity == nullptr)) return;
  if (batch.validity == nullptr) return validity.append_ones(batch.rows);
  validity.append_ones(result.size() - batch.rows - validity.size());
  validity.append(*batch.validity);
}

Array run_job(const Job& job, const columns::Source& source, Shape shape) {
  try {
    if (source.place.device == Device::kCpu) return run_host_column(job, source, shape);
    if (source.place.device == job.device) return run_resident_column(job, source, shape);
    const ArrayData copy = cuda::copy_to_host(source);
    return run_host_column(job, cuda::source_of(copy), shape);
  } catch (const RowError& error) {
    report(error, job.limits, source);
  }
}

}  // namespace harrow::regex

void harrow::release_memory() {
  release_kept_blocks();
  regex::cuda::release_staging_memory();
  regex::cuda::release_kept_cuda_memory();
}
