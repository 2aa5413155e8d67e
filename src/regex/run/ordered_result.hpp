#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <span>

#include "base/mutex.hpp"
#include "base/pool.hpp"
#include "columns/array_data.hpp"
#include "columns/batch_reader.hpp"

namespace harrow::regex {

/// Joins the results of ranges in order as threads finish them. A part is copied while it is still
/// in cache and then used again, so the whole result never exists twice.
class OrderedResult {
 public:
  using Part = std::shared_ptr<columns::ArrayData>;

  OrderedResult(const columns::ArrayData& type, std::span<const columns::RowRange> ranges);

  /// Without rows.
  Part new_part();
  /// A part that comes before its turn is left for the thread that brings the one before it.
  void add(std::size_t range, Part part);
  /// Requires that every range was added.
  columns::ArrayData whole() && { return std::move(whole_); }

 private:
  void make_room(const columns::ArrayData& part);

  const columns::ArrayData& type_;
  std::span<const columns::RowRange> ranges_;
  Pool<columns::ArrayData> spare_parts_;
  /// Shared while copying into the whole, and exclusive while its buffers move.
  std::shared_mutex buffers_mutex_;
  Mutex order_mutex_;  // guards what follows
  columns::ArrayData whole_;
  std::map<std::size_t, Part> waiting_;
  std::size_t next_range_ = 0;
  std::size_t work_done_ = 0;
  std::size_t total_work_ = 0;
};

}  // namespace harrow::regex
