#include "columns/arrow_export.hpp"

namespace harrow {
namespace {

columns::ExportedBuffers host_buffers(const columns::ArrayData& data) {
  alignas(64) static constexpr std::uint64_t kNothing = 0;  // some consumers refuse null buffers
  const std::size_t nulls = data.validity.count_zeros();
  const void* offsets = data.offsets.data();
  if (data.text_type.width == columns::OffsetWidth::k64) offsets = data.wide_offsets.data();
  const void* values = data.bytes.data();
  if (data.kind == ArrayKind::kBoolean) values = data.booleans.words();
  if (data.kind == ArrayKind::kInteger) values = data.integers.data();
  return {.length = data.size(),
          .null_count = static_cast<std::int64_t>(nulls),
          .validity = nulls > 0 ? data.validity.words() : nullptr,
          .offsets = offsets,
          .values = values != nullptr ? values : &kNothing};
}

}  // namespace

const char* columns::format_of(ArrayKind kind, TextType type, ValueFormat values) {
  const bool wide = type.width == OffsetWidth::k64;
  switch (kind) {
    case ArrayKind::kBoolean: return "b";
    case ArrayKind::kInteger: return "i";
    case ArrayKind::kList: return wide ? "+L" : "+l";
    case ArrayKind::kStruct: return "+s";
    case ArrayKind::kValues: return values.arrow_format;
    case ArrayKind::kText: break;
  }
  if (type.encoding == Encoding::kBinary) return wide ? "Z" : "z";
  return wide ? "U" : "u";
}

void Array::export_to(ArrowSchema& schema, ArrowArray& array) const {
  host_data();
  columns::export_tree(data_, host_buffers, schema, array);
}

}  // namespace harrow
