#include "hosts/duckdb/vectors.hpp"

#include <new>

#include "base/prefetch.hpp"
#include "base/utf8.hpp"
#include "columns/array_data.hpp"

namespace harrow::duckdb {
namespace {

using columns::ArrayData;

constexpr std::size_t kGatheredBytes = std::size_t{96} << 10;
constexpr std::size_t kRowsPrefetched = 8;

/// Points strings of a vector into one copy of all the bytes, as a call for each costs thrice that.
class TextWriter {
 public:
  /// `row` is one that will be written.
  TextWriter(const ArrayData& texts, Handle vector, Index row)
      : texts_(texts),
        vector_(vector),
        strings_(static_cast<String*>(api::vector_get_data(vector))) {
    if (texts.bytes.size() > UINT32_MAX) throw LimitError("the result is past the limit of 4 GiB");
    if (texts.bytes.size() <= String::kLongestInline) return;
    api::vector_assign_string_element_len(
        vector, row, reinterpret_cast<const char*>(texts.bytes.data()), texts.bytes.size());
    if (strings_[row].length != texts.bytes.size()) throw std::bad_alloc();
    copy_ = strings_[row].pointer;
  }

  /// A null is written as the empty text.
  void write(std::size_t from, Index row) const {
    const std::size_t offset = texts_.offset(from);
    const auto length = static_cast<std::uint32_t>(texts_.offset(from + 1) - offset);
    String& string = strings_[row] = {length};
    if (length > String::kLongestInline) {
      std::memcpy(string.prefix, copy_ + offset, sizeof string.prefix);
      string.pointer = copy_ + offset;
    } else if (length > 0) {
      std::memcpy(reinterpret_cast<char*>(&string) + sizeof length, texts_.bytes.data() + offset,
                  length);
    }
  }
  void write_or_null(std::size_t from, Index row) const {
    write(from, row);
    if (!texts_.is_valid(from)) set_null(vector_, row);
  }

 private:
  const ArrayData& texts_;
  Handle vector_;
  String* strings_;
  const char* copy_ = nullptr;
};

/// New items at the end of a list vector's.
struct ListItems {
  ListItems(Handle lists, Index count) : first(api::list_vector_get_size(lists)) {
    if (api::list_vector_reserve(lists, first + count) != kSuccess) throw std::bad_alloc();
    api::list_vector_set_size(lists, first + count);
    vector = api::list_vector_get_child(lists);
  }

  Index first;
  Handle vector;
};

ListEntry* entries_of(Handle lists) { return static_cast<ListEntry*>(api::vector_get_data(lists)); }

/// Each struct as a list of its fields, at `place(i)`.
void write_groups(const ArrayData& structs, Handle lists, const auto& place) {
  const Index width = structs.children.size();
  const ListItems items(lists, structs.size() * width);
  for (Index field = 0; field < width && structs.size() > 0; ++field) {
    const TextWriter writer(structs.children[field], items.vector, items.first + field);
    for (Index i = 0; i < structs.size(); ++i)
      writer.write_or_null(i, items.first + i * width + field);
  }
  ListEntry* entries = entries_of(lists);
  for (Index i = 0; i < structs.size(); ++i) {
    entries[place(i)] = {items.first + i * width, width};
    if (!structs.is_valid(i)) set_null(lists, place(i));
  }
}

void write_lists(Output output, const ArrayData& result, Rows rows, Handle lists) {
  const ArrayData& values = result.children[0];
  const ListItems items(lists, values.size());
  if (output == Output::kListsOfGroups) {
    write_groups(values, items.vector, [&](Index i) { return items.first + i; });
  } else if (values.size() > 0) {
    const bool is_struct = values.kind == ArrayKind::kStruct;
    const TextWriter writer(is_struct ? values.children[0] : values, items.vector, items.first);
    for (Index i = 0, count = values.size(); i < count; ++i)
      writer.write_or_null(i, items.first + i);
  }
  ListEntry* entries = entries_of(lists);
  for (std::size_t i = 0; i < rows.size(); ++i)
    entries[rows[i]] = {items.first + result.offset(i), result.offset(i + 1) - result.offset(i)};
}

}  // namespace

Column TextGatherer::gather(const InputVector& texts, Rows rows) {
  std::int32_t* offsets = offsets_.resize(rows.size() + 1);
  const std::size_t first_length = texts.text(rows[0]).length;
  if (first_length > INT32_MAX) throw LimitError("a row is past the limit of 2 GiB");
  const std::size_t room = std::max(kGatheredBytes, first_length);
  bytes_.clear();
  char* bytes = bytes_.resize(room);
  std::size_t count = 0;
  std::size_t end = offsets[0] = 0;
  for (; count < rows.size(); offsets[++count] = static_cast<std::int32_t>(end)) {
    const String& later = texts.text(rows[std::min(count + kRowsPrefetched, rows.size() - 1)]);
    const std::string_view ahead = later.view().substr(0, 256);
    for (std::size_t at = 0; at < ahead.size(); at += 64) prefetch_near(bytes_of(ahead), at);
    const std::string_view text = texts.text(rows[count]).view();
    if (end + text.size() > room) break;
    std::memcpy(bytes + end, text.data(), text.size());
    end += text.size();
  }
  std::fill_n(bytes + end, kPadding, 0);
  return {std::span<const std::int32_t>(offsets, count + 1), {bytes, end + kPadding}};
}

void TextGatherer::trim() {
  if (bytes_.can_hold(4 * kGatheredBytes)) bytes_ = {};
}

void set_null(Handle vector, Index row) {
  api::vector_ensure_validity_writable(vector);
  api::vector_get_validity(vector)[row / 64] &= ~(std::uint64_t{1} << (row % 64));
}

void write_result(Output output, const Array& array, Rows rows, Handle vector) {
  const ArrayData& result = array.host_data();
  void* data = api::vector_get_data(vector);
  switch (output) {
    case Output::kBoolean:
      for (std::size_t i = 0; i < rows.size(); ++i)
        static_cast<bool*>(data)[rows[i]] = result.booleans[i];
      return;
    case Output::kInteger:
      for (std::size_t i = 0; i < rows.size(); ++i)
        static_cast<std::int32_t*>(data)[rows[i]] = result.integers[i];
      return;
    case Output::kText:
    case Output::kGroup: {
      const TextWriter writer(output == Output::kText ? result : result.children[0], vector,
                              rows[0]);
      for (std::size_t i = 0; i < rows.size(); ++i) writer.write(i, rows[i]);
      return;
    }
    case Output::kGroups: return write_groups(result, vector, [&](Index i) { return rows[i]; });
    case Output::kTexts:
    case Output::kListsOfGroups: return write_lists(output, result, rows, vector);
  }
}

}  // namespace harrow::duckdb
