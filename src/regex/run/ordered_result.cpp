#include "regex/run/ordered_result.hpp"

#include <array>

#include "columns/concatenate.hpp"
#include "harrow/regex/stages.hpp"

namespace harrow::regex {

using columns::ArrayData;

OrderedResult::OrderedResult(const ArrayData& type, std::span<const columns::RowRange> ranges)
    : type_(type), ranges_(ranges), whole_(type.empty_like()) {
  for (const columns::RowRange& range : ranges) total_work_ += range.work;
}

OrderedResult::Part OrderedResult::new_part() {
  Part part = spare_parts_.take();
  if (!part) return std::make_shared<ArrayData>(type_.empty_like());
  part->clear();
  return part;
}

void OrderedResult::make_room(const ArrayData& part) {
  if (whole_.has_room_for(part)) return;
  // A tiny sample only decides the room for a larger one.
  constexpr double kLargestTrustedFactor = 256;
  constexpr double kSamples = 32;
  const double factor = static_cast<double>(total_work_ + 1) / static_cast<double>(work_done_ + 1);
  const std::scoped_lock lock(buffers_mutex_);
  whole_.make_room_for(part, factor > kLargestTrustedFactor ? factor / kSamples : factor);
}

void OrderedResult::add(std::size_t range, Part part) {
  std::unique_lock order(order_mutex_);
  waiting_.emplace(range, std::move(part));
  while (auto next = waiting_.extract(next_range_)) {
    const Stage stage("concatenate");
    work_done_ += ranges_[next_range_].work;
    make_room(*next.mapped());
    columns::Copies copies;
    plan_concatenation(whole_, std::array<const ArrayData*, 1>{next.mapped().get()}, copies);
    ++next_range_;
    std::shared_lock buffers(buffers_mutex_);
    order.unlock();
    for (const auto& copy : copies) copy();
    buffers.unlock();
    spare_parts_.put(std::move(next.mapped()));
    order.lock();
  }
}

}  // namespace harrow::regex
