// Columns come in as plain offsets and bytes, or through the Arrow C Data Interface.
#include "harrow/regex/column.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <system_error>
#include <tuple>
#include <utility>

#include "columns/arrow_checks.hpp"
#include "columns/source.hpp"
#include "harrow/regex/error.hpp"

namespace harrow {
namespace {

using columns::BufferCount;
using columns::Chunk;
using columns::kIndexFormats;
using columns::OffsetWidth;
using columns::require;
using columns::Source;

void check_offsets(const Chunk& chunk) {
  columns::check_extent(chunk.offset(0), chunk.offset(chunk.rows), chunk.bytes);
}

columns::Validity import_validity(const ArrowArray& array, std::int64_t buffers,
                                  BufferCount rule = BufferCount::kExact) {
  check_buffers(array, buffers, rule);
  if (array.null_count == 0) return {};
  return {static_cast<const std::uint8_t*>(array.buffers[0]),
          static_cast<std::size_t>(array.offset)};
}

const std::uint8_t* first_entry(const ArrowArray& array, std::size_t entry_bytes) {
  if (array.length == 0) return nullptr;
  return static_cast<const std::uint8_t*>(array.buffers[1]) + array.offset * entry_bytes;
}

class Importer {
 public:
  explicit Importer(const ArrowSchema& schema, const columns::Place& place = {}) {
    const ArrowSchema* values = &schema;
    std::string_view format = format_of(schema);
    if (schema.dictionary != nullptr) {
      index_format_ = kIndexFormats.find(format);
      require(format.size() == 1 && index_format_ < kIndexFormats.size(),
              "its dictionary's indices are not integers");
      source_->is_dictionary = true;
      values = schema.dictionary;
      format = format_of(*values);
    }
    if (format == "u" || format == "z") {
      layout_ = Chunk::Layout::kOffsets32;
    } else if (format == "U" || format == "Z") {
      layout_ = Chunk::Layout::kOffsets64;
      source_->type.width = OffsetWidth::k64;
    } else if (format == "vu" || format == "vz") {
      layout_ = Chunk::Layout::kViews;
    } else if (format == "n") {
      all_null_ = true;
    } else {
      columns::refuse_format(format);
    }
    // The null type has no buffers, so it is anywhere.
    if (!all_null_) source_->place = place;
    require(!all_null_ || !source_->is_dictionary || place.device == Device::kCpu,
            "its dictionary on the device has no type");
    if (format.ends_with('z') || format == "Z") source_->type.encoding = Encoding::kBinary;
  }

  void add(const ArrowArray& array) {
    if (!source_->is_dictionary) return add_text(array);
    const std::size_t index_bytes = std::size_t{1} << (index_format_ / 2);
    const columns::Validity validity = import_validity(array, 2);
    require(array.dictionary != nullptr, "its dictionary is missing");
    add_text(*array.dictionary);
    source_->index_chunks.push_back({.rows = static_cast<std::size_t>(array.length),
                                     .validity = validity,
                                     .indices = first_entry(array, index_bytes),
                                     .index_bytes = index_bytes,
                                     .is_signed = index_format_ % 2 == 0,
                                     .dictionary = place_of_last_dictionary()});
  }

  std::shared_ptr<Source> finish() && { return std::move(source_); }

 private:
  static std::string_view format_of(const ArrowSchema& schema) {
    require(schema.release != nullptr, "its schema was already released");
    require(schema.format != nullptr, "its schema has no format");
    return schema.format;
  }

  void add_text(const ArrowArray& array) {
    Chunk chunk{.layout = layout_,
                .rows = static_cast<std::size_t>(array.length),
                .first_row = source_->text_rows()};
    if (all_null_) {
      columns::check_header(array);
      point_at_zeros(chunk);
    } else if (layout_ == Chunk::Layout::kViews) {
      chunk.validity = import_validity(array, 3, BufferCount::kLeast);
      chunk.entries = first_entry(array, sizeof(columns::StringView));
      chunk.view_buffers = {array.buffers + 2, static_cast<std::size_t>(array.n_buffers - 3)};
      chunk.view_buffer_sizes =
          static_cast<const std::int64_t*>(array.buffers[array.n_buffers - 1]);
      require(chunk.view_buffers.empty() || chunk.view_buffer_sizes != nullptr,
              "its buffers' sizes are missing");
    } else {
      chunk.validity = import_validity(array, 3);
      chunk.entries = first_entry(array, layout_ == Chunk::Layout::kOffsets32 ? 4 : 8);
      chunk.bytes = static_cast<const std::uint8_t*>(array.buffers[2]);
      if (chunk.rows > 0 && source_->place.device == Device::kCpu) check_offsets(chunk);
    }
    require(array.dictionary == nullptr, "it has a dictionary, which its type has not");
    source_->chunks.push_back(chunk);
  }

  /// The null type, which dataframes give a column with no value, has no buffers of its own.
  void point_at_zeros(Chunk& chunk) {
    const auto& zeros = source_->zeros.emplace_back(4 * (chunk.rows + 1));
    chunk.entries = zeros.data();
    chunk.validity = {zeros.data(), 0};
  }

  /// Chunks often share dictionaries, and each of those is matched once.
  std::size_t place_of_last_dictionary() {
    std::vector<Chunk>& chunks = source_->chunks;
    const Chunk& last = chunks.back();
    const auto [entry, is_new] =
        dictionaries_.try_emplace({last.entries, last.bytes, last.rows}, chunks.size() - 1);
    const Chunk& before = chunks[entry->second];
    if (is_new || last.validity.bits != before.validity.bits ||
        last.validity.first != before.validity.first ||
        !std::ranges::equal(last.view_buffers, before.view_buffers)) {
      return chunks.size() - 1;
    }
    chunks.pop_back();
    return entry->second;
  }

  std::shared_ptr<Source> source_ = std::make_shared<Source>();
  Chunk::Layout layout_{};
  bool all_null_ = false;
  std::size_t index_format_ = 0;
  std::map<std::tuple<const void*, const void*, std::size_t>, std::size_t> dictionaries_;
};

/// What a stream has handed over, released with the column.
struct StreamContents {
  StreamContents() = default;
  StreamContents(const StreamContents&) = delete;
  StreamContents& operator=(const StreamContents&) = delete;
  ~StreamContents() {
    for (ArrowArray& array : arrays) {
      if (array.release != nullptr) array.release(&array);
    }
    if (schema.release != nullptr) schema.release(&schema);
  }

  ArrowSchema schema{};
  std::vector<ArrowArray> arrays;
};

template <class Struct>
void read_stream(ArrowArrayStream& stream, int (*get)(ArrowArrayStream*, Struct*), Struct& into) {
  require(get != nullptr, "its stream lacks a callback");
  const int code = get(&stream, &into);
  if (code == 0) return;
  into.release = nullptr;  // a call that fails hands nothing over, whatever it wrote
  const char* message = stream.get_last_error != nullptr ? stream.get_last_error(&stream) : nullptr;
  throw Error("reading the column's stream failed: " +
              (message != nullptr ? message : std::generic_category().message(code)));
}

Device device_of(ArrowDeviceType type) {
  if (type == ARROW_DEVICE_CPU) return Device::kCpu;
  if (type == ARROW_DEVICE_CUDA || type == ARROW_DEVICE_CUDA_MANAGED) return Device::kCuda;
  if (type == ARROW_DEVICE_EXT_DEV) return Device::kSimulated;
  throw DeviceError("the column is on Arrow's device type " + std::to_string(type) +
                    ": expected the CPU or CUDA");
}

columns::Place place_of(const ArrowDeviceArray& array, const DeviceOptions& options) {
  // Pinned memory is the host's, unless a card may still be writing it.
  if (array.device_type == ARROW_DEVICE_CUDA_HOST && array.sync_event == nullptr) return {};
  const Device device = device_of(array.device_type);
  if (device == Device::kCpu) return {};
  if (array.device_id < -1 || array.device_id > INT32_MAX) {
    throw DeviceError("there is no card number " + std::to_string(array.device_id));
  }
  return {device, static_cast<int>(array.device_id), options.stream, array.sync_event,
          options.allocator};
}

template <class Offset>
std::shared_ptr<Source> import_plain(std::span<const Offset> offsets, std::string_view bytes,
                                     Encoding encoding) {
  constexpr bool kWide = sizeof(Offset) == 8;
  auto source = std::make_shared<Source>();
  source->type = {encoding, kWide ? OffsetWidth::k64 : OffsetWidth::k32};
  if (offsets.size() < 2) return source;
  source->chunks.push_back({.layout = kWide ? Chunk::Layout::kOffsets64 : Chunk::Layout::kOffsets32,
                            .rows = offsets.size() - 1,
                            .entries = offsets.data(),
                            .bytes = reinterpret_cast<const std::uint8_t*>(bytes.data())});
  require(offsets.back() <= std::ssize(bytes), "its last offset is past its bytes");
  check_offsets(source->chunks.back());
  source->chunks.back().spare_bytes = bytes.size() - offsets.back();
  return source;
}

}  // namespace

Column::Column(std::span<const std::int32_t> offsets, std::string_view bytes, Encoding encoding)
    : source_(import_plain(offsets, bytes, encoding)) {}

Column::Column(std::span<const std::int64_t> offsets, std::string_view bytes, Encoding encoding)
    : source_(import_plain(offsets, bytes, encoding)) {}

Column::Column(const ArrowSchema& schema, const ArrowArray& array)
    : Column(schema, std::span(&array, 1)) {}

Column::Column(const ArrowSchema& schema, std::span<const ArrowArray> chunks) {
  Importer importer(schema);
  for (const ArrowArray& chunk : chunks) importer.add(chunk);
  source_ = std::move(importer).finish();
}

Column::Column(const ArrowSchema& schema, const ArrowDeviceArray& array, void* cuda_stream)
    : Column(schema, array, DeviceOptions{cuda_stream}) {}

Column::Column(const ArrowSchema& schema, const ArrowDeviceArray& array,
               const DeviceOptions& options) {
  Importer importer(schema, place_of(array, options));
  importer.add(array.array);
  std::shared_ptr<Source> source = std::move(importer).finish();
  if (options.narrows_offsets) source->type.width = OffsetWidth::k32;
  source_ = std::move(source);
}

Device Column::device() const { return source_->place.device; }

Column::Column(ArrowArrayStream& stream) {
  require(stream.release != nullptr, "the stream was already released");
  const auto contents = std::make_shared<StreamContents>();
  read_stream(stream, stream.get_schema, contents->schema);
  Importer importer(contents->schema);
  while (true) {
    InterruptCheck::poll();
    ArrowArray& array = contents->arrays.emplace_back();
    read_stream(stream, stream.get_next, array);
    if (array.release == nullptr) break;
    importer.add(array);
  }
  std::shared_ptr<Source> source = std::move(importer).finish();
  source->owner = contents;
  source_ = std::move(source);
}

std::size_t Column::size() const {
  if (!source_->is_dictionary) return source_->text_rows();
  std::size_t rows = 0;
  for (const columns::IndexChunk& chunk : source_->index_chunks) rows += chunk.rows;
  return rows;
}

}  // namespace harrow
