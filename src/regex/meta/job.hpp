// One operation of a pattern or of a set, as the dispatcher runs it over any column.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "base/pool.hpp"
#include "columns/array_data.hpp"
#include "columns/batch.hpp"
#include "harrow/regex/limits.hpp"

namespace harrow::regex {

namespace cuda {
class Stream;
struct SurveyedRows;
struct DeviceArray;
}  // namespace cuda

/// One thread's share of a job on the CPU.
class BatchWorker {
 public:
  BatchWorker() = default;
  BatchWorker(const BatchWorker&) = delete;
  BatchWorker& operator=(const BatchWorker&) = delete;
  virtual ~BatchWorker() = default;

  /// The size that the next batch should have.
  virtual std::size_t batch_bytes() const = 0;
  /// See `BatchReader`.
  virtual bool allows_gaps() const { return false; }
  /// Whether equal rows have equal answers.
  virtual bool allows_merging() const { return true; }
  /// Appends a value for each row. The caller marks the null rows if this does not.
  virtual void run(const columns::Batch& batch, columns::ArrayData& result) = 0;
};

/// One stream's share of a job on a device. It returns an unfinished result.
using DeviceWorker = std::function<cuda::DeviceArray(const cuda::SurveyedRows&)>;

/// Its workers throw `RowError` for a row of theirs that is past a limit.
struct Job {
  const char* name;
  Device device;
  /// An array of the result's type, without rows.
  const columns::ArrayData& result;
  const Limits& limits;
  std::function<std::unique_ptr<BatchWorker>()> make_batch_worker;
  std::function<DeviceWorker(const cuda::Stream&)> make_device_worker;
  /// Where the CPU's workers are kept between calls, if they are.
  Pool<BatchWorker>* kept_workers = nullptr;
  /// See `Resources`.
  std::atomic<bool>* saw_non_ascii = nullptr;
};

}  // namespace harrow::regex
