#include "columns/array_data.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace harrow::columns {
namespace {

template <class T>
void reserve_guess(Buffer<T>& buffer, std::size_t count, double factor) {
  constexpr double kMargin = 1.2;
  if (count == 0 || factor <= kMargin) return;
  try {
    buffer.reserve(static_cast<std::size_t>(kMargin * factor * count));
  } catch (const std::bad_alloc&) {
    return;  // the real size may well fit
  }
}

}  // namespace

ArrayData::ArrayData(ArrayKind array_kind, std::shared_ptr<const Allocator> memory)
    : allocator(std::move(memory)),
      kind(array_kind),
      validity(allocator.get()),
      booleans(allocator.get()),
      integers(allocator.get()),
      offsets(allocator.get()),
      wide_offsets(allocator.get()),
      bytes(allocator.get()) {
  if (kind == ArrayKind::kText || kind == ArrayKind::kList) offsets.push_back(0);
}

ArrayData ArrayData::of_text(TextType type) {
  ArrayData array(ArrayKind::kText);
  array.text_type = type;
  return array;
}

ArrayData ArrayData::list_of(ArrayData items) {
  ArrayData array(ArrayKind::kList);
  array.children.push_back(std::move(items).named("item"));
  return array;
}

ArrayData ArrayData::struct_of(std::vector<ArrayData> fields) {
  ArrayData array(ArrayKind::kStruct);
  array.children = std::move(fields);
  return array;
}

ArrayData ArrayData::named(std::string new_name) && {
  name = std::move(new_name);
  return std::move(*this);
}

ArrayData ArrayData::empty_like(const std::shared_ptr<const Allocator>& memory) const {
  ArrayData array(kind, memory);
  array.name = name;
  array.text_type = text_type;
  for (const ArrayData& child : children) array.children.push_back(child.empty_like(memory));
  return array;
}

std::size_t ArrayData::size() const {
  switch (kind) {
    case ArrayKind::kBoolean: return booleans.size();
    case ArrayKind::kInteger: return integers.size();
    case ArrayKind::kStruct: return validity.size();
    case ArrayKind::kValues: return bytes.size() / value_format.width;
    default: return std::max(offsets.size(), wide_offsets.size()) - 1;
  }
}

void ArrayData::clear() {
  validity.clear();
  booleans.clear();
  integers.clear();
  bytes.clear();
  if (!offsets.empty()) offsets.resize(1);
  for (ArrayData& child : children) child.clear();
}

void ArrayData::expect_growth(double factor) {
  reserve_guess(integers, integers.size(), factor);
  reserve_guess(offsets, offsets.size(), factor);
  reserve_guess(bytes, bytes.size(), factor);
  for (ArrayData& child : children) child.expect_growth(factor);
}

bool ArrayData::has_room_for(const ArrayData& part) const {
  const auto fits = [](const auto& buffer, const auto& more) {
    return more.empty() || buffer.can_hold(buffer.size() + more.size());
  };
  return fits(integers, part.integers) && fits(offsets, part.offsets) && fits(bytes, part.bytes) &&
         std::ranges::equal(children, part.children, &ArrayData::has_room_for);
}

void ArrayData::make_room_for(const ArrayData& part, double factor) {
  const auto reserve = [factor](auto& buffer, const auto& more) {
    const std::size_t count = buffer.size() + more.size();
    if (more.empty() || buffer.can_hold(count)) return;
    reserve_guess(buffer, count, factor);
    buffer.reserve(count);
  };
  reserve(integers, part.integers);
  reserve(offsets, part.offsets);
  reserve(bytes, part.bytes);
  for (std::size_t i = 0; i < children.size(); ++i)
    children[i].make_room_for(part.children[i], factor);
}

void ArrayData::finish() {
  for (ArrayData& child : children) child.finish();
  if (offsets.empty()) return;
  if ((kind == ArrayKind::kText ? bytes.size() : children[0].size()) > INT32_MAX) {
    text_type.width = OffsetWidth::k64;
  }
  if (text_type.width == OffsetWidth::k32) return;
  std::int64_t* wide = wide_offsets.resize(offsets.size());
  std::int64_t total = 0;
  for (const std::uint32_t wrapped : offsets) {
    *wide++ = total += wrapped - static_cast<std::uint32_t>(total);
  }
  offsets = {};
}

void append_rows(ArrayData& to, const ArrayData& from, std::span<const std::int64_t> rows) {
  if (to.kind == ArrayKind::kText) {
    // Growing row by row would copy gigabytes, and hold both copies.
    std::size_t bytes = to.bytes.size();
    for (const std::int64_t row : rows) {
      if (row != kNoRow) bytes += from.offset(row + 1) - from.offset(row);
    }
    to.bytes.reserve(bytes);
  }
  Buffer<std::int64_t> items;
  for (const std::int64_t row : rows) {
    const bool valid = row != kNoRow && from.is_valid(row);
    to.validity.push_back(valid);
    if (to.kind == ArrayKind::kBoolean) {
      to.booleans.push_back(valid && from.booleans[row]);
    } else if (to.kind == ArrayKind::kInteger) {
      to.integers.push_back(valid ? from.integers[row] : 0);
    } else if (to.kind != ArrayKind::kStruct) {
      const std::size_t first = valid ? from.offset(row) : 0;
      const std::size_t length = valid ? from.offset(row + 1) - first : 0;
      to.offsets.push_back(to.offsets.back() + length);
      if (to.kind == ArrayKind::kText) {
        to.bytes.append({from.bytes.data() + first, length});
      } else {
        for (std::size_t item = first; item < first + length; ++item) items.push_back(item);
      }
    }
  }
  for (std::size_t i = 0; i < to.children.size(); ++i) {
    append_rows(to.children[i], from.children[i],
                to.kind == ArrayKind::kList ? items.span() : rows);
  }
}

ArrayData expand_list(const ArrayData& list) {
  ArrayData table(ArrayKind::kStruct, list.allocator);
  std::size_t longest = 0;
  for (std::size_t row = 0; row < list.size(); ++row) {
    longest = std::max(longest, list.offset(row + 1) - list.offset(row));
    table.validity.push_back(list.is_valid(row));
  }
  Buffer<std::int64_t> items;
  items.resize(list.size());
  table.children.reserve(longest);
  for (std::size_t place = 0; place < longest; ++place) {
    for (std::size_t row = 0; row < list.size(); ++row) {
      const std::size_t item = list.offset(row) + place;
      items[row] = item < list.offset(row + 1) ? static_cast<std::int64_t>(item) : kNoRow;
    }
    table.children.push_back(list.children[0].empty_like().named(std::to_string(place)));
    append_rows(table.children.back(), list.children[0], items.span());
    // With many fields, each buffer's padding weighs more than its values.
    Bitmap& validity = table.children.back().validity;
    if (list.children[0].kind != ArrayKind::kStruct && validity.count_zeros() == 0) validity = {};
  }
  table.finish();
  return table;
}

}  // namespace harrow::columns
