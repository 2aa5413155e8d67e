#include <algorithm>
#include <string>

#include "columns/arrow_checks.hpp"
#include "columns/source.hpp"

namespace harrow::columns {
namespace {

constexpr std::size_t kRowsAtOnce = 4096;

std::int64_t read_index(const IndexChunk& chunk, std::size_t row) {
  const std::uint8_t* at = chunk.indices + row * chunk.index_bytes;
  const auto read = [&]<class Signed>(Signed /*type*/) -> std::int64_t {
    if (chunk.is_signed) return load_unaligned<Signed>(at);
    return load_unaligned<std::make_unsigned_t<Signed>>(at);
  };
  switch (chunk.index_bytes) {
    case 1: return read(std::int8_t{});
    case 2: return read(std::int16_t{});
    case 4: return read(std::int32_t{});
    default: return read(std::int64_t{});
  }
}

std::int64_t value_row(const IndexChunk& chunk, const Chunk& dictionary, std::size_t row) {
  if (!chunk.validity.is_valid(row)) return kNoRow;
  const std::int64_t index = read_index(chunk, row);
  if (static_cast<std::size_t>(index) >= dictionary.rows) {
    const std::string shown =
        chunk.is_signed ? std::to_string(index) : std::to_string(static_cast<std::uint64_t>(index));
    fail_as_malformed("index " + shown + " is outside its dictionary of " +
                      std::to_string(dictionary.rows) + " values");
  }
  return static_cast<std::int64_t>(dictionary.first_row) + index;
}

}  // namespace

ArrayData spread_over_indices(const ArrayData& values, const Source& source) {
  ArrayData result = values.empty_like();
  Buffer<std::int64_t> rows;
  for (const IndexChunk& chunk : source.index_chunks) {
    for (std::size_t first = 0; first < chunk.rows; first += kRowsAtOnce) {
      InterruptCheck::poll();
      rows.resize(std::min(kRowsAtOnce, chunk.rows - first));
      for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i] = value_row(chunk, source.chunks[chunk.dictionary], first + i);
      }
      append_rows(result, values, rows.span());
    }
  }
  result.finish();
  return result;
}

}  // namespace harrow::columns
