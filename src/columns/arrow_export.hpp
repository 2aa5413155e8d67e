// Results leave through the Arrow C Data Interface. A consumer may move a child out and release
// it on its own, so every node holds its own reference to the buffers. A `Node` is an array on the
// host or on a device.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "columns/array_data.hpp"

namespace harrow::columns {

struct ExportedBuffers {
  std::size_t length;
  std::int64_t null_count;
  const void* validity;
  const void* offsets;
  const void* values;
};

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
  std::shared_ptr<const void> data;
  std::array<const void*, 3> buffers{};
};

const char* format_of(ArrayKind kind, TextType type, ValueFormat values);

template <class Node>
ArrowSchema export_schema(const Node& node) {
  auto owner = std::make_unique<Exported<ArrowSchema>>(node.children.size());
  owner->name = node.name;
  for (std::size_t i = 0; i < node.children.size(); ++i)
    owner->children[i] = export_schema(node.children[i]);
  return {.format = format_of(node.kind, node.text_type, node.value_format),
          .name = owner->name.c_str(),
          .flags = ARROW_FLAG_NULLABLE,
          .n_children = std::ssize(node.children),
          .children = owner->child_pointers.data(),
          .release = Exported<ArrowSchema>::release,
          .private_data = owner.release()};
}

template <class Node>
ArrowArray export_array(const std::shared_ptr<const Node>& node,
                        ExportedBuffers (*buffers_of)(const Node&)) {
  auto owner = std::make_unique<Exported<ArrowArray>>(node->children.size());
  owner->data = node;
  for (std::size_t i = 0; i < node->children.size(); ++i) {
    owner->children[i] = export_array<Node>({node, &node->children[i]}, buffers_of);
  }
  const ExportedBuffers buffers = buffers_of(*node);
  std::int64_t count = 0;
  owner->buffers[count++] = buffers.validity;
  if (node->kind == ArrayKind::kText || node->kind == ArrayKind::kList)
    owner->buffers[count++] = buffers.offsets;
  if (node->kind != ArrayKind::kList && node->kind != ArrayKind::kStruct)
    owner->buffers[count++] = buffers.values;
  return {.length = static_cast<std::int64_t>(buffers.length),
          .null_count = buffers.null_count,
          .n_buffers = count,
          .n_children = std::ssize(node->children),
          .buffers = owner->buffers.data(),
          .children = owner->child_pointers.data(),
          .release = Exported<ArrowArray>::release,
          .private_data = owner.release()};
}

template <class Node>
void export_tree(const std::shared_ptr<const Node>& node,
                 ExportedBuffers (*buffers_of)(const Node&), ArrowSchema& schema,
                 ArrowArray& array) {
  schema = export_schema(*node);
  try {
    array = export_array(node, buffers_of);
  } catch (...) {
    schema.release(&schema);
    throw;
  }
}

}  // namespace harrow::columns
