// Lists through the Arrow C Data Interface, with offsets of either width.
#include "harrow/profile/table.hpp"
#include "profile/text.hpp"

namespace harrow::profile {
namespace {

template <class Element>
Element element(const ArrowArray& array, std::int64_t index) {
  return static_cast<const Element*>(array.buffers[1])[array.offset + index];
}

/// A capital letter in the format means 64 bits.
std::int64_t offset_at(const ArrowArray& array, std::string_view format, std::int64_t index) {
  const bool is_large = format.ends_with('U') || format.ends_with('L');
  return is_large ? element<std::int64_t>(array, index) : element<std::int32_t>(array, index);
}

Value value_at(const ArrowArray& array, std::string_view format, std::int64_t index,
               TextPool& pool) {
  const auto* validity = static_cast<const std::uint8_t*>(array.buffers[0]);
  const std::int64_t bit = array.offset + index;
  if (validity != nullptr && (validity[bit / 8] >> bit % 8 & 1) == 0) return {};
  if (format == "g") return element<double>(array, index);
  if (format == "l") return element<std::int64_t>(array, index);
  const auto* text = static_cast<const char*>(array.buffers[2]);
  return &pool.keep(
      {text + offset_at(array, format, index), text + offset_at(array, format, index + 1)});
}

}  // namespace

Table Table::import_lists(const ArrowSchema& schema, const ArrowArray& array) {
  Table table{static_cast<std::size_t>(array.length), {}, {std::make_shared<TextPool>()}};
  for (std::int64_t i = 0; i < schema.n_children && array.length > 0; ++i) {
    const ArrowSchema& field = *schema.children[i];
    const std::string_view format = field.format;
    if (format != "+l" && format != "+L") continue;
    const std::string_view item = field.children[0]->format;
    if (field.children[0]->dictionary != nullptr || item.size() != 1 || !contains("gluU", item))
      continue;
    const ArrowArray& lists = *array.children[i];
    TableColumn& column = table.columns.emplace_back(TableColumn{field.name ? field.name : ""});
    if (item != "l")
      column.type = item == "g" ? TableColumn::Type::kReal : TableColumn::Type::kText;
    const std::int64_t first = offset_at(lists, format, array.offset);
    for (std::int64_t row = 0; row <= array.length; ++row)
      column.offsets.push_back(offset_at(lists, format, array.offset + row) - first);
    for (std::int64_t at = 0; at < column.offsets.back(); ++at)
      column.values.push_back(value_at(*lists.children[0], item, first + at, *table.pools[0]));
  }
  return table;
}

}  // namespace harrow::profile
