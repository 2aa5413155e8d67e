// Results leave through the Arrow C Data Interface. A consumer may move a child out and release
// it on its own, so every node holds its own reference to the buffers.
#include <array>
#include <memory>
#include <vector>

#include "columns/array_data.hpp"

namespace harrow {
namespace {

using columns::ArrayData;
using SharedData = std::shared_ptr<const ArrayData>;

/// What one exported `ArrowSchema` or `ArrowArray` points into.
template <class Struct>
struct Exported {
  explicit Exported(std::size_t child_count) : children(child_count) {
    for (Struct& child : children) child_pointers.push_back(&child);
  }
  Exported(const Exported&) = delete;
  Exported& operator=(const Exported&) = delete;
  ~Exported() {
    for (Struct& child : children) {
      if (child.release != nullptr) child.release(&child);
    }
  }

  static void release(Struct* exported) {
    delete static_cast<Exported*>(exported->private_data);
    exported->release = nullptr;
  }

  std::vector<Struct> children;
  std::vector<Struct*> child_pointers;
  std::string name;
  SharedData data;
  std::array<const void*, 3> buffers{};
};

const char* format_of(const ArrayData& data) {
  const bool wide = data.text_type.width == columns::OffsetWidth::k64;
  switch (data.kind) {
    case ArrayKind::kBoolean: return "b";
    case ArrayKind::kInteger: return "i";
    case ArrayKind::kList: return wide ? "+L" : "+l";
    case ArrayKind::kStruct: return "+s";
    case ArrayKind::kText: break;
  }
  if (data.text_type.encoding == Encoding::kBinary) return wide ? "Z" : "z";
  return wide ? "U" : "u";
}

ArrowSchema export_schema(const ArrayData& data) {
  auto owner = std::make_unique<Exported<ArrowSchema>>(data.children.size());
  owner->name = data.name;
  for (std::size_t i = 0; i < data.children.size(); ++i) {
    owner->children[i] = export_schema(data.children[i]);
  }
  return {.format = format_of(data),
          .name = owner->name.c_str(),
          .flags = ARROW_FLAG_NULLABLE,
          .n_children = std::ssize(data.children),
          .children = owner->child_pointers.data(),
          .release = Exported<ArrowSchema>::release,
          .private_data = owner.release()};
}

/// The buffers after the validity bitmap.
std::vector<const void*> value_buffers(const ArrayData& data) {
  const void* offsets = data.offsets.data();
  if (data.text_type.width == columns::OffsetWidth::k64) offsets = data.wide_offsets.data();
  switch (data.kind) {
    case ArrayKind::kBoolean: return {data.booleans.words()};
    case ArrayKind::kInteger: return {data.integers.data()};
    case ArrayKind::kText: return {offsets, data.bytes.data()};
    case ArrayKind::kList: return {offsets};
    case ArrayKind::kStruct: break;
  }
  return {};
}

ArrowArray export_array(const SharedData& data) {
  alignas(64) static constexpr std::uint64_t kNothing = 0;  // some consumers refuse null buffers
  auto owner = std::make_unique<Exported<ArrowArray>>(data->children.size());
  owner->data = data;
  for (std::size_t i = 0; i < data->children.size(); ++i) {
    owner->children[i] = export_array({data, &data->children[i]});
  }
  const std::size_t nulls = data->validity.count_zeros();
  owner->buffers[0] = nulls > 0 ? data->validity.words() : nullptr;
  std::int64_t buffer_count = 1;
  for (const void* buffer : value_buffers(*data)) {
    owner->buffers[buffer_count++] = buffer != nullptr ? buffer : &kNothing;
  }
  return {.length = static_cast<std::int64_t>(data->size()),
          .null_count = static_cast<std::int64_t>(nulls),
          .n_buffers = buffer_count,
          .n_children = std::ssize(data->children),
          .buffers = owner->buffers.data(),
          .children = owner->child_pointers.data(),
          .release = Exported<ArrowArray>::release,
          .private_data = owner.release()};
}

}  // namespace

void Array::export_to(ArrowSchema& schema, ArrowArray& array) const {
  schema = export_schema(*data_);
  try {
    array = export_array(data_);
  } catch (...) {
    schema.release(&schema);
    throw;
  }
}

}  // namespace harrow
