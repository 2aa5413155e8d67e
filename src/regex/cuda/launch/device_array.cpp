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

/// Arrow allows a count of -1, but cuDF then drops the bitmap.
std::size_t count_nulls(const Stream& stream, const DeviceArray& array) {
  if (array.validity.as<void>() == nullptr || array.size == 0) return 0;
  const std::size_t words = (array.size + 31) / 32;
  const std::size_t parts = (words + CountValid::kWords - 1) / CountValid::kWords;
  const auto counts = stream.allocate<std::uint32_t>(parts);
  stream.for_each(parts, CountValid{array.validity.as<std::uint32_t>(), words, counts.data()});
  return array.size - stream.offsets_of(counts.data(), parts).total;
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
    stream.for_each(rows, CutPlace{has_place, items.rows(), pieces.view()});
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

void DeviceArray::finish(const Stream& stream) {
  for_each_node(*this, [&](DeviceArray& array) {
    array.null_count = count_nulls(stream, array);
    if (array.kind != ArrayKind::kText && array.kind != ArrayKind::kList) return;
    if ((array.kind == ArrayKind::kText ? array.byte_count : array.children[0].size) > INT32_MAX) {
      array.text_type.width = columns::OffsetWidth::k64;
    }
    if (array.text_type.width == columns::OffsetWidth::k64) return;
    array.offsets = narrow_offsets(stream, array);
    array.has_wide_offsets = false;
  });
  stream.wait();
  for_each_node(*this, [](DeviceArray& array) {
    for (Memory* memory : {&array.validity, &array.values, &array.offsets}) memory->leave_stream();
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

void PieceList::gather(DeviceArray& text) const {
  Offsets offsets = stream_.offsets_of(lengths_.data(), count_);
  const std::size_t quads = (offsets.total + sizeof(Quad) - 1) / sizeof(Quad);
  text.values = stream_.allocate<Quad>(quads);
  if (quads > 0) {
    const std::size_t entries = offsets.total / kIndexedBytes + 2;
    const auto index = stream_.allocate<std::uint64_t>(entries);
    stream_.for_each(entries, IndexPieces{offsets.buffer.data(), count_, index.data()});
    stream_.launch(GatherPieces{view(), offsets.buffer.data(), index.data(), offsets.total,
                                text.values.as<Quad>(), rows_, templates_,
                                stream_.planner().table().gather_quads},
                   stream_.planner().gather(quads));
  }
  text.size = count_;
  text.byte_count = offsets.total;
  text.offsets = std::move(offsets.buffer);
}

void PieceList::gather_with_nulls(DeviceArray& text) const {
  gather(text);
  text.validity = pack_bits(stream_, count_, view());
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
  if (from.kind == ArrayKind::kText)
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
  for (std::uint32_t place = 0; place < longest; ++place) {
    DeviceArray& field = table.children.emplace_back(item_type, stream.backend());
    field.name = std::to_string(place);
    take_place(stream, {list.offsets.as<std::uint64_t>(), place}, list.children[0], list.size,
               field);
  }
  return table;
}

}  // namespace harrow::regex::cuda
