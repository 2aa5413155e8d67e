#include "columns/concatenate.hpp"

#include <algorithm>

namespace harrow::columns {
namespace {

using Parts = std::span<const ArrayData* const>;

template <class T>
void plan_values(ArrayData& whole, Parts parts, Buffer<T> ArrayData::* values, Copies& copies) {
  std::size_t total = 0;
  for (const ArrayData* part : parts) total += (part->*values).size();
  if (total == 0) return;
  T* to = (whole.*values).extend(total);
  for (const ArrayData* part : parts) {
    const Buffer<T>& from = part->*values;
    copies.emplace_back([&from, to] { std::ranges::copy(from, to); });
    to += from.size();
  }
}

void plan_offsets(ArrayData& whole, Parts parts, Copies& copies) {
  std::size_t rows = 0;
  for (const ArrayData* part : parts) rows += part->size();
  // The last offset itself may not have been copied yet.
  std::uint32_t base =
      whole.kind == ArrayKind::kText ? whole.bytes.size() : whole.children[0].size();
  std::uint32_t* to = whole.offsets.extend(rows);
  for (const ArrayData* part : parts) {
    copies.emplace_back([part, to, base] {
      std::transform(part->offsets.begin() + 1, part->offsets.end(), to,
                     [base](std::uint32_t offset) { return offset + base; });
    });
    to += part->size();
    base += part->offsets.back();
  }
}

}  // namespace

void plan_concatenation(ArrayData& whole, Parts parts, Copies& copies) {
  const bool has_validity =
      !whole.validity.empty() ||
      std::ranges::any_of(parts, [](const ArrayData* part) { return !part->validity.empty(); });
  if (has_validity) whole.validity.append_ones(whole.size() - whole.validity.size());
  for (const ArrayData* part : parts) {
    whole.booleans.append(part->booleans);
    whole.validity.append(part->validity);
    if (has_validity && part->validity.empty()) whole.validity.append_ones(part->size());
  }
  if (!whole.offsets.empty()) plan_offsets(whole, parts, copies);
  if (whole.kind == ArrayKind::kInteger) plan_values(whole, parts, &ArrayData::integers, copies);
  if (whole.kind == ArrayKind::kText) plan_values(whole, parts, &ArrayData::bytes, copies);
  for (std::size_t i = 0; i < whole.children.size(); ++i) {
    std::vector<const ArrayData*> children;
    for (const ArrayData* part : parts) children.push_back(&part->children[i]);
    plan_concatenation(whole.children[i], children, copies);
  }
}

}  // namespace harrow::columns
