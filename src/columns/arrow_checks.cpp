#include "columns/arrow_checks.hpp"

#include <string>
#include <utility>

#include "harrow/regex/error.hpp"

namespace harrow::columns {
namespace {

std::string describe_type(std::string_view format) {
  constexpr std::pair<std::string_view, const char*> kPrefixes[] = {
      {"b", "booleans"},
      {"d", "decimals"},
      {"t", "dates or times"},
      {"+s", "structs"},
      {"+m", "maps"},
      {"+", "nested values"},
      {"w", "fixed-size binary values"}};
  if (format.find_first_of(kIndexFormats) == 0) return "integers";
  if (format.find_first_of("efg") == 0) return "floating-point numbers";
  for (const auto& [prefix, name] : kPrefixes) {
    if (format.starts_with(prefix)) return name;
  }
  return "another type";
}

}  // namespace

void fail_as_malformed(std::string_view problem) {
  throw Error("malformed column: " + std::string(problem));
}

void refuse_format(std::string_view format) {
  throw ColumnTypeError("expected a column of strings or binary values, but it holds " +
                        describe_type(format) + " (Arrow format '" + std::string(format) + "')");
}

void check_header(const ArrowArray& array) {
  require(array.release != nullptr, "the array was already released");
  require(array.length >= 0 && array.offset >= 0, "its length or offset is negative");
  require(array.length <= kLargestExtent - array.offset,
          "its length or offset is larger than any memory");
  require(array.null_count >= -1, "its count of nulls is below -1");
  require(array.n_children == 0, "it has children, which its type has not");
}

void check_buffers(const ArrowArray& array, std::int64_t count, BufferCount rule) {
  check_header(array);
  if (rule == BufferCount::kExact ? array.n_buffers != count : array.n_buffers < count) {
    fail_as_malformed("it has " + std::to_string(array.n_buffers) + " buffers, but its type has " +
                      (rule == BufferCount::kExact ? "" : "at least ") + std::to_string(count));
  }
  // A view names its buffer by an int32.
  require(array.n_buffers <= INT32_MAX, "it has more buffers than a view can name");
  require(array.buffers != nullptr, "its list of buffers is missing");
  require(array.length == 0 || array.buffers[1] != nullptr,
          "its buffer of offsets, views or indices is missing");
  require(array.length == 0 || array.null_count <= 0 || array.buffers[0] != nullptr,
          "it has nulls but no bitmap");
}

void check_extent(std::int64_t first, std::int64_t last, const void* bytes) {
  require(first >= 0 && first <= last, "its offsets are negative or run backwards");
  require(last <= kLargestExtent, "its last offset is larger than any memory");
  require(last == 0 || bytes != nullptr, "it has no buffer of bytes");
}

}  // namespace harrow::columns
