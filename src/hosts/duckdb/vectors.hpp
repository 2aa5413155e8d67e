// DuckDB's vectors in, and Harrow's results out.
#pragma once

#include <span>

#include "base/buffer.hpp"
#include "hosts/duckdb/api.hpp"
#include "hosts/duckdb/functions.hpp"

namespace harrow::duckdb {

using Rows = std::span<const std::uint32_t>;

struct InputVector {
  InputVector() = default;
  InputVector(Handle chunk, Index column) {
    const Handle vector = api::data_chunk_get_vector(chunk, column);
    data = api::vector_get_data(vector);
    validity = api::vector_get_validity(vector);
  }

  bool is_valid(std::size_t row) const {
    return validity == nullptr || (validity[row / 64] >> (row % 64) & 1) != 0;
  }
  const String& text(std::size_t row) const { return static_cast<const String*>(data)[row]; }
  std::int32_t integer(std::size_t row) const {
    return static_cast<const std::int32_t*>(data)[row];
  }

  const void* data = nullptr;
  const std::uint64_t* validity = nullptr;
};

/// Copies strings end to end. DuckDB promises nothing of where they lie.
class TextGatherer {
 public:
  /// Takes as many of the rows as stay in cache, and at least one. Valid until the next call.
  Column gather(const InputVector& texts, Rows rows);
  /// Gives back what a giant row took.
  void trim();

 private:
  Buffer<std::int32_t> offsets_;
  Buffer<char> bytes_;
};

void set_null(Handle vector, Index row);
/// Writes the result's row `i` to the vector's row `rows[i]`.
void write_result(Output output, const Array& result, Rows rows, Handle vector);

}  // namespace harrow::duckdb
