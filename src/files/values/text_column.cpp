#include "files/values/text_column.hpp"

#include <arrow/array/data.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/util/utf8.h>

#include "base/utf8.hpp"

namespace harrow::files {
namespace {

template <class Storage>
class OwnedBuffer final : public arrow::Buffer {
 public:
  OwnedBuffer(const void* data, std::size_t bytes, Storage& storage)
      : arrow::Buffer(static_cast<const std::uint8_t*>(data), static_cast<std::int64_t>(bytes)),
        storage_(std::move(storage)) {}

 private:
  Storage storage_;
};

/// Takes the storage, which `data` points into.
template <class Storage>
std::shared_ptr<arrow::Buffer> take(Storage& storage, const void* data, std::size_t bytes) {
  return std::make_shared<OwnedBuffer<Storage>>(data, bytes, storage);
}

}  // namespace

std::shared_ptr<arrow::Array> TextColumn::finish(const std::shared_ptr<arrow::DataType>& type) && {
  const std::size_t rows = size();
  bytes_.reserve(1);
  arrow::BufferVector buffers{nullptr,
                              take(offsets_, offsets_.data(), offsets_.span().size_bytes()),
                              take(bytes_, bytes_.data(), bytes_.size())};
  if (!validity_.empty()) {
    validity_.append_ones(rows - validity_.size());
    buffers[0] = take(validity_, validity_.words(), (rows + 7) / 8);
  }
  return arrow::MakeArray(arrow::ArrayData::Make(type, static_cast<std::int64_t>(rows), buffers));
}

std::shared_ptr<arrow::Array> text_array(std::string_view text, std::size_t count) {
  TextColumn column;
  while (column.size() < count) column.append(text);
  return std::move(column).finish(arrow::utf8());
}

std::size_t first_binary_byte(std::string_view text) {
  return std::min(text.find('\0'), first_invalid_byte(text));
}

std::size_t first_invalid_byte(std::string_view text) {
  if (is_ascii(text)) return std::string_view::npos;
  arrow::util::InitializeUTF8();
  if (arrow::util::ValidateUTF8(text)) return std::string_view::npos;
  return find_invalid_utf8(text);
}

}  // namespace harrow::files
