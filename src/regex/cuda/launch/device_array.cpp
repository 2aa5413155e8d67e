#include "regex/cuda/launch/device_array.hpp"

#include <algorithm>

namespace harrow::regex::cuda {
namespace {

using columns::ArrayData;

template <class Visit>
void for_each_node(DeviceArray& array, Visit visit) {
  visit(array);
  for (DeviceArray& child : array.children) for_each_node(child, visit);
}

DeviceBuffer<std::uint32_t> narrow_offsets(const Stream& stream, const DeviceArray& array) {
  auto narrow = stream.allocate<std::uint32_t>(array.size + 1);
  stream.for_each(array.size + 1, NarrowOffsets{array.offsets.as<std::uint64_t>(), narrow.data()});
  return narrow;
}

/// Arrow allows a count of -1, but cuDF then drops the bitmap. It waits for the stream.
void count_nulls(const Stream& stream, DeviceArray& root) {
  std::vector<DeviceArray*> unknown;
  for_each_node(root, [&](DeviceArray& array) {
    if (array.validity.as<void>() == nullptr) array.null_count = 0;
    if (!array.null_count) unknown.push_back(&array);
  });
  if (unknown.empty()) return stream.wait();
  // A part of a bitmap has its own thread, and no total may wrap around.
  constexpr std::size_t kMostWords = UINT32_MAX / 32;
  std::vector<std::pair<DeviceArray*, CountValid>> sums;
  for (DeviceArray* array : unknown) {
    array->null_count = array->size;
    for (std::size_t word = 0, end = array->size / 32 + 1; word < end; word += kMostWords) {
      sums.emplace_back(array, CountValid{array->validity.as<std::uint32_t>() + word,
                                          std::min(kMostWords, end - word)});
    }
  }
  const auto totals = stream.filled<std::uint32_t>(sums.size());
  for (std::uint32_t* total = totals.data(); auto& [array, sum] : sums) {
    sum.total = total++;
    stream.for_each(CountValid::parts_of(sum.word_count), sum);
  }
  const std::vector<std::uint32_t> valid = stream.read(totals.data(), sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    DeviceArray& array = *sums[i].first;
    array.null_count = array.null_count.value_or(0) - valid[i];
  }
}

void download_bits(const Stream& stream, const Memory& bits, std::size_t count,
                   columns::Bitmap& to) {
  Buffer<std::uint8_t> bytes;
  stream.download(bytes.resize((count + 7) / 8), bits.as<std::uint8_t>(), (count + 7) / 8);
  to.append(bytes.data(), 0, count);
}

void take_place(const Stream& stream, HasPlace has_place, const DeviceArray& items,
                std::size_t rows, DeviceArray& to) {
  if (items.kind == ArrayKind::kText) {
    const PieceList pieces(stream, rows, Source::of(items.rows()));
    stream.for_each(rows, CutPlaces{has_place, rows, items.rows(), pieces.view()});
    return pieces.gather_with_nulls(to);
  }
  to.size = rows;
  to.validity = pack_bits(stream, rows, has_place);
  for (std::size_t i = 0; i < items.children.size(); ++i)
    take_place(stream, has_place, items.children[i], rows, to.children[i]);
}

}  // namespace

DeviceArray::DeviceArray(const ArrayData& like, Backend& on)
    : kind(like.kind), name(like.name), text_type(like.text_type), backend(&on) {
  for (const ArrayData& child : like.children) children.emplace_back(child, on);
}

DeviceArray DeviceArray::borrow() const {
  DeviceArray same(ArrayData(kind).named(name), *backend);
  same.text_type = text_type;
  same.size = size;
  same.validity = validity.borrow();
  same.null_count = null_count;
  same.values = values.borrow();
  same.byte_count = byte_count;
  same.offsets = offsets.borrow();
  same.has_wide_offsets = has_wide_offsets;
  return same;
}

void DeviceArray::finish(const Stream& stream) {
  for_each_node(*this, [&](DeviceArray& array) {
    array.allocator = stream.allocator();
    if (array.kind != ArrayKind::kText && array.kind != ArrayKind::kList) return;
    if ((array.kind == ArrayKind::kText ? array.byte_count : array.children[0].size) > INT32_MAX) {
      array.text_type.width = columns::OffsetWidth::k64;
    }
    if (array.text_type.width == columns::OffsetWidth::k64 || !array.has_wide_offsets) return;
    array.offsets = narrow_offsets(stream, array);
    array.has_wide_offsets = false;
  });
  count_nulls(stream, *this);
  for_each_node(*this, [](DeviceArray& array) {
    for (Memory* memory : {&array.validity, &array.values, &array.offsets}) memory->leave_stream();
    for (Memory& memory : array.shared) memory.leave_stream();
  });
}

Rows DeviceArray::rows() const {
  return {.bytes = values.as<std::uint8_t>(),
          .offsets = offsets.as<void>(),
          .is_wide = has_wide_offsets,
          .is_valid = {validity.as<std::uint8_t>()},
          .count = static_cast<std::uint32_t>(size),
          .end = static_cast<std::int64_t>(byte_count)};
}

Memory PieceList::gather_bytes(const std::uint64_t* offsets, std::uint64_t total) const {
  const std::size_t quads = (total + sizeof(Quad) - 1) / sizeof(Quad);
  Memory bytes = stream_.allocate<Quad>(quads);
  if (quads == 0) return bytes;
  const std::size_t entries = total / kIndexedBytes + 2;
  const auto index = stream_.allocate<std::uint64_t>(entries);
  stream_.for_each(entries, IndexPieces{offsets, count_, index.data()});
  stream_.launch(GatherPieces{view(), offsets, index.data(), total, bytes.as<Quad>(), rows_,
                              templates_, stream_.planner().table().gather_quads},
                 stream_.planner().gather(quads));
  return bytes;
}

void PieceList::gather(DeviceArray& text) const {
  Offsets offsets = stream_.offsets_of(lengths_.data(), count_);
  text.values = gather_bytes(offsets.buffer.data(), offsets.total);
  text.size = count_;
  text.byte_count = offsets.total;
  text.offsets = std::move(offsets.buffer);
}

void PieceList::gather_with_nulls(DeviceArray& text) const {
  gather(text);
  text.validity = pack_bits(stream_, count_, view());
}

void PieceList::gather_columns(DeviceArray& table, std::span<DeviceArray> columns, bool has_nulls,
                               const std::uint32_t* counts) const {
  const std::size_t rows = table.size;
  const std::size_t count = columns.size();
  const auto joined = stream_.sums_before(lengths_.data(), count_);
  const std::size_t words = bitmap_bytes(rows) / sizeof(std::uint32_t);
  auto bitmaps = stream_.allocate<std::uint32_t>((count + 1) * words);
  const auto on_device = stream_.filled<ColumnSummary>(count + 1);
  stream_.for_each((count + 1) * words, MarkColumns{view(), joined.data(), rows, count, counts,
                                                    words, bitmaps.data(), on_device.data()});
  const std::vector<ColumnSummary> summaries = stream_.read(on_device.data(), count + 1);
  Memory bytes = gather_bytes(joined.data(), summaries.back().first_byte);
  const auto mark = [&](DeviceArray& array, std::size_t column) {
    array.validity = bitmaps.borrow(column * words * sizeof(std::uint32_t));
    array.null_count = rows - summaries[column].valid_rows;
  };
  if (counts != nullptr) mark(table, count);
  bool is_wide = false;
  for (std::size_t i = 0; i < count; ++i) {
    if (has_nulls) mark(columns[i], i);
    columns[i].size = rows;
    columns[i].values = bytes.borrow(summaries[i].first_byte);
    columns[i].byte_count = summaries[i + 1].first_byte - summaries[i].first_byte;
    is_wide |= columns[i].byte_count > INT32_MAX ||
               columns[i].text_type.width == columns::OffsetWidth::k64;
  }
  const std::size_t stride = (rows / 16 + 1) * 16;
  const std::size_t width = is_wide ? 8 : 4;
  Memory offsets = stream_.allocate<std::uint8_t>(count * stride * width);
  stream_.for_each(count * stride,
                   SplitOffsets{joined.data(), rows, stride, is_wide, offsets.as<void>()});
  for (std::size_t i = 0; i < count; ++i) {
    columns[i].offsets = offsets.borrow(i * stride * width);
    columns[i].has_wide_offsets = is_wide;
  }
  for (Memory* memory : {static_cast<Memory*>(&bitmaps), &bytes, &offsets})
    table.shared.push_back(std::move(*memory));
}

void download(const Stream& stream, const DeviceArray& from, ArrayData& to) {
  if (from.validity.as<void>() != nullptr) {
    download_bits(stream, from.validity, from.size, to.validity);
  } else if (from.kind == ArrayKind::kStruct) {
    to.validity.append_ones(from.size);
  }
  if (from.kind == ArrayKind::kBoolean) download_bits(stream, from.values, from.size, to.booleans);
  if (from.kind == ArrayKind::kInteger)
    stream.download(to.integers.resize(from.size), from.values.as<std::int32_t>(), from.size);
  if (from.kind == ArrayKind::kText || from.kind == ArrayKind::kValues)
    stream.download(to.bytes.resize(from.byte_count), from.values.as<std::uint8_t>(),
                    from.byte_count);
  if (from.kind == ArrayKind::kText || from.kind == ArrayKind::kList) {
    // The host's offsets wrap around while an array is unfinished, as these do.
    const Memory narrowed = from.has_wide_offsets ? Memory(narrow_offsets(stream, from)) : Memory();
    stream.download(to.offsets.resize(from.size + 1),
                    (from.has_wide_offsets ? narrowed : from.offsets).as<std::uint32_t>(),
                    from.size + 1);
  }
  for (std::size_t i = 0; i < from.children.size(); ++i)
    download(stream, from.children[i], to.children[i]);
}

DeviceArray expand_list(const Stream& stream, DeviceArray list, const ArrayData& item_type) {
  DeviceArray table(ArrayData::struct_of({}), stream.backend());
  table.size = list.size;
  table.validity = std::move(list.validity);
  if (list.size == 0) return table;
  const auto survey = stream.filled<Survey>(1);
  stream.launch(SurveyRows{list.rows(), survey.data()}, stream.planner().survey(list.size));
  const std::uint32_t longest = stream.read(survey.data()).longest;
  const DeviceArray& items = list.children[0];
  const auto* lists = list.offsets.as<std::uint64_t>();
  for (std::uint32_t place = 0; place < longest; ++place) {
    DeviceArray& field = table.children.emplace_back(item_type, stream.backend());
    field.name = std::to_string(place);
    if (items.kind != ArrayKind::kText) take_place(stream, {lists, place}, items, list.size, field);
  }
  if (items.kind != ArrayKind::kText) return table;
  const PieceList pieces(stream, longest * list.size, Source::of(items.rows()));
  stream.for_each(longest * list.size,
                  CutPlaces{{lists, 0}, list.size, items.rows(), pieces.view()});
  pieces.gather_columns(table, table.children, true);
  return table;
}

}  // namespace harrow::regex::cuda
