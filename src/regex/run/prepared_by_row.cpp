// A pattern for each row. The patterns are numbered first. Each batch of text is then sorted by
// that number, its parts are matched one by one, and their answers are put back in order.
#include <algorithm>
#include <deque>
#include <numeric>
#include <unordered_map>

#include "base/thread_pool.hpp"
#include "regex/matches/match_error.hpp"
#include "regex/run/prepared_state.hpp"
#include "regex/syntax/stack_room.hpp"

namespace harrow {
namespace {

using columns::ArrayData;
using columns::Batch;

constexpr std::size_t kMostCompiledByRow = 4096;
/// Large, so that each pattern has many rows of a batch.
constexpr std::size_t kMixedBatchBytes = std::size_t{256} << 10;

/// Runs a function of batches, on this thread, and with a dictionary column spread over its rows.
Array map_batches(const Column& column, const ArrayData& type,
                  const std::function<void(const Batch&, ArrayData&)>& append) {
  struct Mapper final : regex::BatchWorker {
    std::size_t batch_bytes() const override { return kMixedBatchBytes; }
    void run(const Batch& batch, ArrayData& result) override { function(batch, result); }

    std::function<void(const Batch&, ArrayData&)> function;
  };
  const auto make_mapper = [&] {
    auto mapper = std::make_unique<Mapper>();
    mapper->function = append;
    return mapper;
  };
  const ThreadLimit limit(1);
  return regex::run_job({"gather", Device::kCpu, type, {}, make_mapper}, column.source());
}

std::string_view text_of_row(const Batch& batch, std::uint32_t row) {
  return {reinterpret_cast<const char*>(batch.text) + batch.offsets[row],
          batch.offsets[row + 1] - batch.offsets[row]};
}

/// A dictionary column as a plain one, since each of its rows may have another pattern.
class PlainCopy {
 public:
  explicit PlainCopy(const Column& column) {
    const auto append = [](const Batch& batch, ArrayData& to) {
      const std::uint32_t base = to.offsets.back();
      for (std::uint32_t row = 1; row <= batch.rows; ++row)
        to.offsets.push_back(base + batch.offsets[row]);
      to.bytes.append({batch.text, batch.bytes()});
    };
    map_batches(column, ArrayData::of_text(column.source().type), append)
        .export_to(schema_, array_);
  }
  PlainCopy(const PlainCopy&) = delete;
  PlainCopy& operator=(const PlainCopy&) = delete;
  ~PlainCopy() {
    array_.release(&array_);
    schema_.release(&schema_);
  }

  Column column() const { return {schema_, array_}; }

 private:
  ArrowSchema schema_{};
  ArrowArray array_{};
};

/// A pattern that has the request's groups, for the type of the result and to check the request.
Pattern stand_in_for(Request& request) {
  const bool gives_groups =
      request.operation == "findall" || request.operation.starts_with("extract");
  if (gives_groups && request.groups.empty()) {
    throw Error("with a pattern for each row, " + request.operation +
                " would have no one type: use extract or extract_all with the groups");
  }
  request.replacements.assign(request.replacements.size(), "");
  int most = 0;
  std::string named;
  for (const Group& group : request.groups) {
    if (const int* number = std::get_if<int>(&group)) {
      most = std::clamp(*number, most, 1000);
    } else {
      named += "(?P<" + std::get<std::string>(group) + ">)";
    }
  }
  std::string text;
  for (int i = 0; i < most; ++i) text += "()";
  return Pattern(text + named);
}

}  // namespace

struct PreparedByRow::NumberedPatterns {
  explicit NumberedPatterns(const Column& column)
      : by_row(
            map_batches(column, ArrayData::of_integers(), [&](const Batch& batch, ArrayData& to) {
              for (std::uint32_t row = 0; row < batch.rows; ++row)
                to.integers.push_back(number_of(text_of_row(batch, row)));
            })) {}

  std::int32_t number_of(std::string_view text) {
    if (const auto found = numbers.find(text); found != numbers.end()) return found->second;
    const auto number = static_cast<std::int32_t>(texts.size());
    return numbers[texts.emplace_back(text)] = number;
  }

  std::deque<std::string> texts;
  std::unordered_map<std::string_view, std::int32_t> numbers;
  Array by_row;
};

class PreparedByRow::Cache {
 public:
  Cache(Request request, Dialect dialect, Flags flags, const Limits& limits)
      : request_(request), dialect_(dialect), flags_(flags), limits_(limits), stand_in_([&] {
          const Pattern pattern = stand_in_for(request);
          return Prepared(pattern, std::move(request));
        }()) {
    static_cast<void>(Pattern("", dialect, flags));  // checks the flags
  }

  const Prepared::State& stand_in() const { return *stand_in_.state_; }
  const Limits& limits() const { return limits_; }

  /// Compiling under the lock keeps two threads from both doing it.
  std::shared_ptr<const Prepared::State> prepare(const std::string& text) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = known_.find(text); found != known_.end()) return found->second.state_;
    if (known_.size() == kMostCompiledByRow) known_.clear();
    const Prepared prepared(Pattern(text, dialect_, flags_, limits_), request_);
    return known_.emplace(text, prepared).first->second.state_;
  }

 private:
  Request request_;
  Dialect dialect_;
  Flags flags_;
  Limits limits_;
  Prepared stand_in_;
  Mutex mutex_;
  std::unordered_map<std::string, Prepared> known_;
};

class PreparedByRow::Worker final : public regex::BatchWorker {
 public:
  Worker(Cache& cache, const NumberedPatterns& patterns, columns::TextType type)
      : cache_(cache), patterns_(patterns), type_(type) {}

  std::size_t batch_bytes() const override { return kMixedBatchBytes; }
  bool allows_merging() const override { return false; }

  void run(const Batch& batch, ArrayData& result) override {
    std::unordered_map<std::int32_t, std::vector<std::uint32_t>> rows_by_pattern;
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      if (batch.is_valid(row) && !patterns_.by_row.is_null(batch.first_row + row))
        rows_by_pattern[patterns_.by_row.integer(batch.first_row + row)].push_back(row);
    }
    ArrayData sorted = result.empty_like(nullptr);
    places_.assign(batch.rows, columns::kNoRow);
    for (const auto& [number, rows] : rows_by_pattern) {
      for (std::int64_t place = sorted.size(); const std::uint32_t row : rows)
        places_[row] = place++;
      run_part(patterns_.texts[number], batch, rows, sorted);
    }
    sorted.finish();
    append_rows(result, sorted, places_.span());
  }

 private:
  void run_part(const std::string& pattern, const Batch& batch, std::span<const std::uint32_t> rows,
                ArrayData& sorted) {
    stop_if_interrupted();
    const std::shared_ptr<const Prepared::State> state =
        prepare(pattern, batch.first_row + rows[0]);
    regex::check_stack_room(state->tree_height);
    const Prepared::State::Task& task = state->task_for(type_);
    std::shared_ptr<BatchWorker> worker = task.workers->take();
    if (!worker) worker = task.make_worker();
    try {
      run_batch(*worker, selection_.select(batch, rows), sorted);
    } catch (regex::RowError& error) {
      error.row = rows[error.row];
      throw;
    }
    if (batch.bytes() <= 2 * kMixedBatchBytes) task.workers->put(std::move(worker));
  }

  std::shared_ptr<const Prepared::State> prepare(const std::string& pattern, std::size_t row) {
    try {
      return cache_.prepare(pattern);
    } catch (const PatternError& error) {
      throw PatternError("row " + std::to_string(row) + ": " + error.what(), error.position());
    }
  }

  Cache& cache_;
  const NumberedPatterns& patterns_;
  columns::TextType type_;
  columns::BatchSelection selection_;
  Buffer<std::int64_t> places_;
};

PreparedByRow::PreparedByRow(Request request, Dialect dialect, Flags flags, const Limits& limits)
    : cache_(std::make_shared<Cache>(std::move(request), dialect, flags, limits)) {}

Array PreparedByRow::run(const Column& column, const Column& patterns,
                         const Resources& resources) const {
  if (column.size() != patterns.size()) {
    throw Error("the column has " + std::to_string(column.size()) + " rows, but there are " +
                std::to_string(patterns.size()) + " patterns");
  }
  if (column.source().is_dictionary) return run(PlainCopy(column).column(), patterns, resources);
  const NumberedPatterns numbered(patterns);
  const columns::TextType type = column.source().type;
  const Prepared::State::Task& like = cache_->stand_in().task_for(type);
  const ThreadLimit limit(resources.threads);
  return regex::run_job(
      {like.name, Device::kCpu, like.result.empty_like(resources.allocator), cache_->limits(),
       [&] { return std::make_unique<Worker>(*cache_, numbered, type); }},
      column.source(), cache_->stand_in().shape);
}

}  // namespace harrow
