// SoA records to and from Arrow, through its C Data Interface, without a copy. A record is a struct
// array (or a record batch), a nested record a nested struct, and a bare scalar a plain array.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "harrow/arrow_abi.h"
#include "harrow/layout/names.hpp"
#include "harrow/layout/view.hpp"

namespace harrow::layout {
namespace detail {

template <class T>
constexpr char arrow_format() {
  if constexpr (std::is_enum_v<T>) {
    return arrow_format<std::underlying_type_t<T>>();
  } else if constexpr (kIsString<T>) {
    return std::is_same_v<T, String> ? 'u' : 'U';
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return std::is_same_v<T, float> ? 'f' : 'g';
  } else {
    static_assert(std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8,
                  "Arrow shares only numbers and strings: it stores bool and arrays otherwise");
    return (std::is_signed_v<T> ? " cs i   l" : " CS I   L")[sizeof(T)];
  }
}

// A record's type as Arrow sees it, with the blocks that hold each column.
struct ArrowField {
  std::string name;
  std::string format = "+s";
  std::size_t value_bytes = 0;      // of a number or an offset
  std::vector<std::size_t> blocks;  // the values, or the offsets and the text
  std::vector<ArrowField> children;
};

struct BlockNumbers {
  std::size_t values, text;
};

template <class T>
ArrowField arrow_field(std::string_view name, BlockNumbers& next) {
  ArrowField field;
  field.name = name;
  if constexpr (Described<T>) {
    for_each_member<T>([&]<class Each>(Each, std::string_view member) {
      field.children.push_back(arrow_field<typename Each::Type>(member, next));
    });
  } else {
    field.format = std::string(1, arrow_format<T>());
    field.value_bytes = sizeof(typename StringsToOffsets::Stored<T>::type);
    field.blocks.push_back(next.values++);
    if (kIsString<T>) field.blocks.push_back(next.text++);
  }
  return field;
}

template <class Record>
ArrowField arrow_field() {
  BlockNumbers next{0, kLeafCount<Record>};
  return arrow_field<Record>("", next);
}

// What an exported ArrowSchema or ArrowArray points to. A consumer may move a child out and
// release it later, so each one keeps the records alive by itself.
template <class Node>
struct Exported {
  std::string name, format;
  std::vector<const void*> buffers;
  std::shared_ptr<const void> owner;
  std::vector<Node> children;
  std::vector<Node*> child_pointers;

  explicit Exported(std::size_t child_count) : children(child_count) {
    for (Node& child : children) child_pointers.push_back(&child);
  }
  Exported(const Exported&) = delete;
  ~Exported() {
    for (Node& child : children) {
      if (child.release != nullptr) child.release(&child);
    }
  }

  static Node hand_over(std::unique_ptr<Exported> parts, Node node) {
    node.n_children = static_cast<std::int64_t>(parts->children.size());
    node.children = parts->child_pointers.data();
    node.private_data = parts.release();
    node.release = [](Node* released) {
      delete static_cast<Exported*>(released->private_data);
      released->release = nullptr;
    };
    return node;
  }
};

inline ArrowSchema export_schema(const ArrowField& field) {
  auto parts = std::make_unique<Exported<ArrowSchema>>(field.children.size());
  for (std::size_t i = 0; i < field.children.size(); ++i) {
    parts->children[i] = export_schema(field.children[i]);
  }
  ArrowSchema schema{};
  schema.name = (parts->name = field.name).c_str();
  schema.format = (parts->format = field.format).c_str();
  return Exported<ArrowSchema>::hand_over(std::move(parts), schema);
}

inline ArrowArray export_array(const ArrowField& field, Blocks blocks, std::size_t first,
                               std::size_t count, const std::shared_ptr<const void>& owner) {
  // An empty Vector has no memory, but an empty string column still has its one offset.
  static constexpr std::int64_t kZero = 0;
  auto parts = std::make_unique<Exported<ArrowArray>>(field.children.size());
  for (std::size_t i = 0; i < field.children.size(); ++i) {
    parts->children[i] = export_array(field.children[i], blocks, first, count, owner);
  }
  parts->owner = owner;
  parts->buffers.push_back(nullptr);  // no nulls
  for (const std::size_t block : field.blocks) {
    parts->buffers.push_back(blocks[block] ? static_cast<const void*>(blocks[block]) : &kZero);
  }
  ArrowArray array{};
  array.length = static_cast<std::int64_t>(count);
  array.offset = field.blocks.empty() ? 0 : static_cast<std::int64_t>(first);
  array.n_buffers = static_cast<std::int64_t>(parts->buffers.size());
  array.buffers = parts->buffers.data();
  return Exported<ArrowArray>::hand_over(std::move(parts), array);
}

inline bool has_nulls(const ArrowArray& array, std::int64_t first, std::int64_t count) {
  if (array.null_count == 0 || array.buffers[0] == nullptr) return false;
  const auto* valid = static_cast<const unsigned char*>(array.buffers[0]);
  for (std::int64_t row = first; row < first + count; ++row) {
    if ((valid[row / 8] >> (row % 8) & 1) == 0) return true;
  }
  return false;
}

// Points the field's blocks at the array's rows from `first` on.
inline void import_array(const ArrowField& field, const std::string& path,
                         const ArrowSchema& schema, const ArrowArray& array, std::int64_t first,
                         std::int64_t count, std::byte** blocks) {
  const auto fail = [&](const std::string& reason) {
    throw std::invalid_argument(
        (path.empty() ? "the Arrow array " : "Arrow column '" + path + "' ") + reason);
  };
  if (schema.dictionary != nullptr) fail("is dictionary-encoded");
  if (schema.format != field.format) {
    fail("has format '" + std::string(schema.format) + "', but the record needs '" + field.format +
         "'");
  }
  if (array.n_buffers != static_cast<std::int64_t>(1 + field.blocks.size()) ||
      array.n_children != schema.n_children || array.offset < 0 || count < 0 ||
      array.length < first + count) {
    fail("does not agree with its schema or its parent");
  }
  first += array.offset;
  if (has_nulls(array, first, count)) fail("has nulls");

  for (std::size_t i = 0; i < field.blocks.size() && count > 0; ++i) {
    auto* buffer = static_cast<std::byte*>(const_cast<void*>(array.buffers[1 + i]));
    const bool is_text = i == 1;
    if (!is_text &&
        (!buffer || reinterpret_cast<std::uintptr_t>(buffer) % field.value_bytes != 0)) {
      fail("has a missing or misaligned buffer");
    }
    blocks[field.blocks[i]] = is_text ? buffer : buffer + first * field.value_bytes;
  }
  for (const ArrowField& child : field.children) {
    std::int64_t i = 0;
    const auto is_match = [&](const char* name) { return name != nullptr && name == child.name; };
    while (i < schema.n_children && !is_match(schema.children[i]->name)) ++i;
    if (i == schema.n_children) fail("has no column '" + child.name + "'");
    import_array(child, path.empty() ? child.name : path + '.' + child.name, *schema.children[i],
                 *array.children[i], first, count, blocks);
  }
}

template <class Record, class Layout, class Shape>
void export_view(View<Record, Layout, Shape> view, const std::shared_ptr<const void>& owner,
                 ArrowSchema* schema, ArrowArray* array) {
  static_assert(std::is_same_v<Layout, SoA> && Shape::kRank == 1,
                "Arrow shares one-dimensional SoA records: copy() them there first");
  const ArrowField field = arrow_field<std::remove_const_t<Record>>();
  // Held as a child until nothing more can throw.
  Exported<ArrowSchema> guard(1);
  guard.children[0] = export_schema(field);
  *array = export_array(field, view.blocks().items, view.shape().slot({{0}}), view.size(), owner);
  *schema = std::exchange(guard.children[0], {});
}

}  // namespace detail

// Describes SoA records to Arrow. A container passed with std::move belongs to the array from then
// on; a view, or any other container, must outlive it.
template <class Records>
void to_arrow(Records&& records, ArrowSchema* schema, ArrowArray* array) {
  if constexpr (std::is_lvalue_reference_v<Records>) {
    detail::export_view(records.view(), nullptr, schema, array);
  } else {
    const auto owner = std::make_shared<const Records>(std::forward<Records>(records));
    detail::export_view(owner->view(), owner, schema, array);
  }
}

// A read-only SoA view of an Arrow array, and the array's owner. Columns are found by name, and
// others are ignored.
template <class Record>
class ArrowRecords {
 public:
  // Takes the array over, but not the schema. If a column is missing, has another type or has
  // nulls, it throws std::invalid_argument and leaves the array with the caller.
  ArrowRecords(const ArrowSchema& schema, ArrowArray* array) {
    if (schema.release == nullptr || array->release == nullptr) {
      throw std::invalid_argument("the Arrow array or its schema has been released");
    }
    typename View<const Record, SoA>::BlockTable blocks{};
    detail::import_array(detail::arrow_field<Record>(), "", schema, *array, 0, array->length,
                         blocks.items);
    view_ = {blocks, static_cast<std::size_t>(array->length)};
    owner_ = std::make_shared<detail::Exported<ArrowArray>>(1);
    owner_->children[0] = std::exchange(*array, {});
  }

  View<const Record, SoA> view() const { return view_; }

 private:
  View<const Record, SoA> view_;
  std::shared_ptr<detail::Exported<ArrowArray>> owner_;
};

}  // namespace harrow::layout
