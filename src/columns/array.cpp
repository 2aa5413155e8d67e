#include "harrow/regex/array.hpp"

#include <stdexcept>

#include "columns/array_data.hpp"
#include "harrow/regex/error.hpp"

namespace harrow {
namespace {

void check_row(const columns::ArrayData& data, std::size_t row) {
  if (row >= data.size()) {
    throw std::out_of_range("row " + std::to_string(row) + " is past the array's end");
  }
}

void check_row(const columns::ArrayData& data, std::size_t row, ArrayKind kind, const char* what) {
  if (data.kind != kind) throw Error(std::string("the array does not hold ") + what);
  check_row(data, row);
}

}  // namespace

const columns::ArrayData& Array::host_data() const {
  if (on_device_) throw Error("the array is on a device: copy it with to_host() first");
  return *data_;
}

bool Array::is_null(std::size_t row) const {
  check_row(host_data(), row);
  return !data_->is_valid(row);
}

bool Array::boolean(std::size_t row) const {
  check_row(host_data(), row, ArrayKind::kBoolean, "booleans");
  return data_->booleans[row];
}

std::int32_t Array::integer(std::size_t row) const {
  check_row(host_data(), row, ArrayKind::kInteger, "integers");
  return data_->integers[row];
}

std::string_view Array::text(std::size_t row) const {
  check_row(host_data(), row, ArrayKind::kText, "text");
  return {reinterpret_cast<const char*>(data_->bytes.data()) + data_->offset(row),
          data_->offset(row + 1) - data_->offset(row)};
}

std::pair<std::size_t, std::size_t> Array::items(std::size_t row) const {
  check_row(host_data(), row, ArrayKind::kList, "lists");
  return {data_->offset(row), data_->offset(row + 1)};
}

}  // namespace harrow
