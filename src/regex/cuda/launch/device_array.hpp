#pragma once

#include <optional>
#include <string>
#include <vector>

#include "columns/array_data.hpp"
#include "regex/cuda/launch/stream.hpp"

namespace harrow::regex::cuda {

/// An Arrow array on a device. Its offsets are 64 bits wide until it is finished.
struct DeviceArray {
  /// An array without rows or buffers, of the type of `like`.
  DeviceArray(const columns::ArrayData& like, Backend& on);

  /// The same array without its children, which must not outlive this one.
  DeviceArray borrow() const;
  /// Narrows the offsets that can be, counts the nulls, and waits for the stream, which it may
  /// then outlive.
  void finish(const Stream& stream);
  /// For text.
  Rows rows() const;

  ArrayKind kind;
  std::string name;
  columns::TextType text_type;
  columns::ValueFormat value_format;
  Backend* backend;
  SharedAllocator allocator;  // for copies of it
  std::size_t size = 0;
  Memory validity;                        // absent if no row is null
  std::optional<std::size_t> null_count;  // known at the latest when it is finished
  Memory values;                          // bits, integers or bytes
  std::size_t byte_count = 0;
  Memory offsets;
  bool has_wide_offsets = true;
  std::vector<DeviceArray> children;
  /// What it and its children borrow from.
  std::vector<Memory> shared;
  std::shared_ptr<const DeviceArray> source;
};

/// Consumers read bitmaps in whole words, and cuDF in 64 bytes.
constexpr std::size_t bitmap_bytes(std::size_t count) { return (count / 512 + 1) * 64; }

template <class Test>
Memory pack_bits(const Stream& stream, std::size_t count, Test test) {
  const std::size_t bytes = bitmap_bytes(count);
  Memory bits = stream.allocate<std::uint8_t>(bytes);
  stream.for_each(bytes, PackBits<Test>{test, count, bits.as<std::uint8_t>()});
  return bits;
}

/// The pieces of a text array, for a kernel to set.
class PieceList {
 public:
  /// The sources only make it faster.
  PieceList(const Stream& stream, std::size_t count, Source rows = {}, Source templates = {})
      : stream_(stream),
        count_(count),
        rows_(rows),
        templates_(templates),
        starts_(stream.allocate<const std::uint8_t*>(count)),
        lengths_(stream.allocate<std::uint32_t>(count)) {}

  Pieces view() const { return {starts_.data(), lengths_.data()}; }
  /// Makes each piece a row of `text`. Null pieces become empty rows.
  void gather(DeviceArray& text) const;
  void gather_with_nulls(DeviceArray& text) const;
  /// Makes them the rows of these children of `table`, one child after the other. With `counts`,
  /// the table is null in the rows where those are zero.
  void gather_columns(DeviceArray& table, std::span<DeviceArray> columns, bool has_nulls,
                      const std::uint32_t* counts = nullptr) const;

 private:
  Memory gather_bytes(const std::uint64_t* offsets, std::uint64_t total) const;

  const Stream& stream_;
  std::size_t count_;
  Source rows_;
  Source templates_;
  DeviceBuffer<const std::uint8_t*> starts_;
  DeviceBuffer<std::uint32_t> lengths_;
};

/// Appends the rows to an empty, unfinished array of the same type.
void download(const Stream& stream, const DeviceArray& from, columns::ArrayData& to);

/// The same as `columns::expand_list`, for an unfinished list.
DeviceArray expand_list(const Stream& stream, DeviceArray list,
                        const columns::ArrayData& item_type);

}  // namespace harrow::regex::cuda
