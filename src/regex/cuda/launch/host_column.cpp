#include "regex/cuda/launch/host_column.hpp"

#include <bit>
#include <memory>

#include "base/pool.hpp"
#include "base/thread_pool.hpp"
#include "regex/cuda/launch/device_array.hpp"
#include "regex/cuda/launch/search.hpp"

namespace harrow::regex::cuda {
namespace {

constexpr std::size_t kBatchBytes = std::size_t{256} << 10;
constexpr std::size_t kBytesPerRow = sizeof(std::uint32_t);

/// Pinned memory, which is slow to get and so is kept between calls.
class Staging {
 public:
  Staging(Backend& backend, std::size_t bytes)
      : backend_(backend),
        bytes_(bytes),
        data_(static_cast<std::uint8_t*>(backend.allocate_pinned(bytes))) {}
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() { backend_.free_pinned(data_); }

  bool serves(const Backend& backend, std::size_t bytes) const {
    return &backend == &backend_ && bytes <= bytes_;
  }
  std::uint8_t* data() const { return data_; }

 private:
  Backend& backend_;
  std::size_t bytes_;
  std::uint8_t* data_;
};

Pool<Staging>& kept_staging() {
  static auto* shelf = new Pool<Staging>;  // the runtime may be gone at exit
  return *shelf;
}

class OwnStream {
 public:
  explicit OwnStream(Backend& backend) : backend_(backend), handle_(backend.create_stream()) {}
  OwnStream(const OwnStream&) = delete;
  OwnStream& operator=(const OwnStream&) = delete;
  ~OwnStream() { backend_.destroy_stream(handle_); }

  StreamHandle handle() const { return handle_; }

 private:
  Backend& backend_;
  StreamHandle handle_;
};

class ChunkRunner {
 public:
  ChunkRunner(Backend& backend, const Job& job, columns::RowRange range)
      : result_type_(job.result),
        own_stream_(backend),
        stream_(backend, own_stream_.handle()),
        work_(job.make_device_worker(stream_)),
        capacity_(std::min<std::size_t>(stream_.planner().table().chunk_bytes,
                                        std::bit_ceil(range.work))),
        first_row_(range.begin) {
    offsets_.push_back(0);
  }

  std::size_t batch_bytes() const { return std::min(capacity_, kBatchBytes); }

  void add(const Batch& batch) {
    if (batch.bytes() >= INT32_MAX) {  // so large a batch is one row
      const std::size_t row = first_row_ + offsets_.size() - 1;
      throw RowLimitError("row " + std::to_string(row) + " is past the limit of 2 GiB for one row",
                          row);
    }
    if (std::size_t{offsets_.back()} + batch.bytes() +
            kBytesPerRow * (offsets_.size() + batch.rows) >
        capacity_)
      run_chunk();
    const std::uint32_t base = offsets_.back();
    if (base == 0) prepare_staging(std::max<std::size_t>(capacity_, batch.bytes()));
    std::copy_n(batch.text, batch.bytes(), staging_->data() + base);
    std::uint32_t* offsets = offsets_.extend(batch.rows);
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      offsets[row] = base + batch.offsets[row + 1];
      longest_ = std::max(longest_, batch.offsets[row + 1] - batch.offsets[row]);
    }
    has_nulls_ |= batch.validity != nullptr;
    batch.validity != nullptr ? validity_.append(*batch.validity)
                              : validity_.append_ones(batch.rows);
  }

  std::vector<ArrayData> finish() && {
    run_chunk();
    if (staging_ && !staging_->serves(stream_.backend(),
                                      2 * std::size_t{stream_.planner().table().chunk_bytes})) {
      kept_staging().put(std::move(staging_));
    }
    return std::move(parts_);
  }

 private:
  void prepare_staging(std::size_t bytes) {
    if (!staging_) staging_ = kept_staging().take();
    if (!staging_ || !staging_->serves(stream_.backend(), bytes))
      staging_ = std::make_shared<Staging>(stream_.backend(), bytes);
    stream_.download_through({staging_->data(), bytes});
  }

  void run_chunk() {
    const std::uint32_t count = offsets_.size() - 1;
    const std::uint32_t bytes = offsets_.back();
    if (count == 0) return;
    stop_if_interrupted();
    Uploads uploads(stream_);
    SurveyedRows rows{{.count = count, .end = bytes}, longest_};
    {
      const DeviceStage stage(stream_, "upload", bytes, count);
      rows.offsets = uploads(offsets_.span());
      rows.bytes = bytes > 0 ? uploads(std::span(staging_->data(), bytes))
                             : static_cast<const std::uint8_t*>(rows.offsets);
      if (has_nulls_)
        rows.is_valid.bytes = reinterpret_cast<const std::uint8_t*>(
            uploads(std::span(validity_.words(), (count + 63) / 64)));
    }
    try {
      const DeviceArray result = work_(rows);
      const DeviceStage stage(stream_, "download", 0, count);
      download(stream_, result, parts_.emplace_back(result_type_.empty_like()));
    } catch (RowError& error) {
      error.row += first_row_;
      throw;
    }
    first_row_ += count;
    offsets_.resize(1);
    validity_.clear();
    has_nulls_ = false;
    longest_ = 0;
  }

  const ArrayData& result_type_;
  std::shared_ptr<Staging> staging_;  // it outlives the stream, which may still be reading it
  OwnStream own_stream_;
  Stream stream_;
  DeviceWorker work_;
  std::size_t capacity_;
  std::size_t first_row_;
  Buffer<std::uint32_t> offsets_;
  columns::Bitmap validity_;
  bool has_nulls_ = false;
  std::uint32_t longest_ = 0;
  std::vector<ArrayData> parts_;
};

}  // namespace

std::vector<ArrayData> run_in_chunks(Backend& backend, const Job& job,
                                     const columns::Source& source, columns::RowRange range) {
  ChunkRunner runner(backend, job, range);
  columns::BatchReader reader(source, range);
  while (const auto batch = reader.next(runner.batch_bytes())) runner.add(*batch);
  return std::move(runner).finish();
}

void release_staging_memory() {
  while (kept_staging().take()) continue;
}

}  // namespace harrow::regex::cuda
