// Whole arrays between the host and a device, and out through the Arrow C Device Data Interface.
#include "regex/cuda/launch/transfer.hpp"

#include "columns/arrow_export.hpp"
#include "columns/batch_reader.hpp"
#include "regex/cuda/launch/resident_column.hpp"
#include "regex/meta/settings.hpp"

namespace harrow {

using columns::ArrayData;
using regex::cuda::DeviceArray;
using regex::cuda::Stream;

namespace {

constexpr std::size_t kBatchBytes = std::size_t{256} << 10;

ArrayData join_rows(const columns::Source& source) {
  ArrayData text = ArrayData::of_text(source.type);
  columns::BatchReader reader(source, divide_rows(source, 1, 0).front());
  // The size of views is a guess from a sample, and one long row makes it far too large.
  if (!source.chunks.empty() && source.chunks[0].layout != columns::Chunk::Layout::kViews)
    text.bytes.reserve(text_bytes(source));
  while (const auto batch = reader.next(kBatchBytes)) {
    const std::uint32_t base = text.offsets.back();
    std::transform(batch->offsets + 1, batch->offsets + batch->rows + 1,
                   text.offsets.extend(batch->rows),
                   [base](std::uint32_t end) { return base + end; });
    text.bytes.append({batch->text, batch->bytes()});
    batch->validity != nullptr ? text.validity.append(*batch->validity)
                               : text.validity.append_ones(batch->rows);
  }
  text.finish();
  return source.is_dictionary ? spread_over_indices(text, source) : std::move(text);
}

ArrayData to_host_data(const Stream& stream, const DeviceArray& array, ArrayData empty) {
  download(stream, array, empty);
  empty.finish();
  return empty;
}

ArrayData empty_like(const DeviceArray& array) {
  ArrayData empty(array.kind);
  empty.name = array.name;
  empty.text_type = array.text_type;
  empty.value_format = array.value_format;
  for (const DeviceArray& child : array.children) empty.children.push_back(empty_like(child));
  return empty;
}

columns::ExportedBuffers device_buffers(const DeviceArray& array) {
  return {.length = array.size,
          .null_count = static_cast<std::int64_t>(array.null_count.value_or(0)),
          .validity = array.validity.as<void>(),
          .offsets = array.offsets.as<void>(),
          .values = array.values.as<void>()};
}

}  // namespace

ArrayData regex::cuda::copy_to_host(const columns::Source& source) {
  const columns::Place& place = source.place;
  if (place.device == Device::kCpu) return join_rows(source);
  const Stream stream(place);
  return to_host_data(stream, ResidentColumn(stream, source).copy(),
                      ArrayData::of_text(source.type));
}

columns::Source regex::cuda::source_of(const ArrayData& text) {
  const bool is_wide = text.text_type.width == columns::OffsetWidth::k64;
  columns::Source source{.type = text.text_type};
  source.chunks.push_back(
      {.layout = is_wide ? columns::Chunk::Layout::kOffsets64 : columns::Chunk::Layout::kOffsets32,
       .rows = text.size(),
       .validity = {reinterpret_cast<const std::uint8_t*>(text.validity.words())},
       .entries =
           is_wide ? static_cast<const void*>(text.wide_offsets.data()) : text.offsets.data(),
       .bytes = text.bytes.data()});
  return source;
}

Array Column::copy_to(Device device, std::shared_ptr<const DeviceAllocator> allocator) const {
  const auto text = std::make_shared<const ArrayData>(regex::cuda::copy_to_host(*source_));
  if (device == Device::kAuto)
    device =
        regex::resolve_device(device) == Device::kSimulated ? Device::kSimulated : Device::kCuda;
  if (device == Device::kCpu) return Array(text);
  const Stream stream(regex::cuda::backend_for(device), nullptr, std::move(allocator));
  const auto array = std::make_shared<DeviceArray>(*text, stream.backend());
  array->size = text->size();
  array->byte_count = text->bytes.size();
  array->values = stream.upload(text->bytes.data(), text->bytes.size());
  array->has_wide_offsets = text->text_type.width == columns::OffsetWidth::k64;
  if (array->has_wide_offsets) {
    array->offsets = stream.upload(text->wide_offsets.data(), text->size() + 1);
  } else {
    array->offsets = stream.upload(text->offsets.data(), text->size() + 1);
  }
  array->null_count = text->validity.count_zeros();
  if (array->null_count > 0) {
    array->validity = stream.filled<std::uint8_t>(regex::cuda::bitmap_bytes(text->size()));
    stream.upload_to(array->validity.as<std::uint64_t>(), text->validity.words(),
                     (text->size() + 63) / 64);
  }
  array->finish(stream);
  return Array(std::shared_ptr<const DeviceArray>(array));
}

Device Array::device() const { return on_device_ ? on_device_->backend->device() : Device::kCpu; }

ArrayKind Array::kind() const { return on_device_ ? on_device_->kind : data_->kind; }

std::size_t Array::size() const { return on_device_ ? on_device_->size : data_->size(); }

std::size_t Array::null_count() const {
  return on_device_ ? on_device_->null_count.value_or(0) : data_->validity.count_zeros();
}

std::string_view Array::name() const { return on_device_ ? on_device_->name : data_->name; }

std::size_t Array::child_count() const {
  return on_device_ ? on_device_->children.size() : data_->children.size();
}

Array Array::child(std::size_t index) const {
  if (on_device_)
    return Array(std::shared_ptr<const DeviceArray>(on_device_, &on_device_->children.at(index)));
  return Array(std::shared_ptr<const ArrayData>(data_, &data_->children.at(index)));
}

Array Array::copy_as_bytes() const {
  const bool has_bits = kind() == ArrayKind::kBoolean;
  if (!on_device_ || !(has_bits || kind() == ArrayKind::kInteger || kind() == ArrayKind::kValues))
    throw Error("the array does not hold booleans or numbers on a device");
  const Stream stream(*on_device_->backend, nullptr, on_device_->allocator);
  const auto copy = std::make_shared<DeviceArray>(on_device_->borrow());
  copy->source = on_device_;
  copy->kind = ArrayKind::kValues;
  copy->value_format = has_bits                        ? columns::ValueFormat{"C", 1}
                       : kind() == ArrayKind::kInteger ? columns::ValueFormat{"i", 4}
                                                       : on_device_->value_format;
  copy->byte_count = size() * copy->value_format.width;
  copy->values = stream.allocate<std::uint8_t>(copy->byte_count);
  stream.for_each(copy->byte_count,
                  regex::cuda::CopyAsBytes{on_device_->values.as<std::uint8_t>(), has_bits,
                                           copy->values.as<std::uint8_t>()});
  copy->finish(stream);
  return Array(std::shared_ptr<const DeviceArray>(copy));
}

Array Array::to_host() const {
  if (!on_device_) return *this;
  return Array(std::make_shared<const ArrayData>(
      to_host_data(Stream(*on_device_->backend, nullptr, on_device_->allocator), *on_device_,
                   empty_like(*on_device_))));
}

void Array::export_to(ArrowSchema& schema, ArrowDeviceArray& array) const {
  array = {.device_id = -1, .device_type = ARROW_DEVICE_CPU};
  if (!on_device_) return export_to(schema, array.array);
  array.device_id = on_device_->backend->index();
  array.device_type = device() == Device::kCuda ? ARROW_DEVICE_CUDA : ARROW_DEVICE_EXT_DEV;
  // Memory may be freed only after all its uses, and a consumer does not tell of its streams.
  const std::shared_ptr<const DeviceArray> lent(
      on_device_.get(),
      [kept = on_device_](const DeviceArray* /*same*/) { kept->backend->wait_for_all(); });
  columns::export_tree(lent, device_buffers, schema, array.array);
}

}  // namespace harrow
