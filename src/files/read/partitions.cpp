#include "files/read/partitions.hpp"

#include <arrow/scalar.h>
#include <arrow/util/uri.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace harrow::files {
namespace {

using Value = std::optional<std::string>;

constexpr std::string_view kNull = "__HIVE_DEFAULT_PARTITION__";

struct Key {
  std::string name;
  std::vector<Value> value_by_file;
  bool is_below_named_folder = false;
};

std::vector<Key> find_keys(std::span<const InputPath> paths) {
  std::vector<Key> keys;
  for (std::size_t file = 0; file < paths.size(); ++file) {
    const std::string_view path = paths[file].path;
    for (std::size_t start = 0, end = 0; (end = path.find('/', start)) != std::string_view::npos;
         start = end + 1) {
      const std::string_view folder = path.substr(start, end - start);
      const std::size_t equals = folder.find('=');
      if (equals == 0 || equals == std::string_view::npos) continue;
      const std::string name = arrow::util::UriUnescape(folder.substr(0, equals));
      auto key = std::ranges::find(keys, name, &Key::name);
      if (key == keys.end()) key = keys.insert(key, {name, std::vector<Value>(paths.size())});
      key->is_below_named_folder |= paths[file].is_in_folder() && start >= paths[file].folder_bytes;
      const std::string_view value = folder.substr(equals + 1);
      if (value != kNull) key->value_by_file[file] = arrow::util::UriUnescape(value);
    }
  }
  return keys;
}

std::int64_t leading_integer(const std::string& text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

PartitionColumn column_of(const Key& key) {
  const bool holds_integers = std::ranges::all_of(key.value_by_file, [](const Value& value) {
    return !value || std::to_string(leading_integer(*value)) == *value;
  });
  PartitionColumn column{arrow::field(key.name, holds_integers ? arrow::int64() : arrow::utf8())};
  for (const Value& value : key.value_by_file) {
    column.value_by_file.push_back(!value           ? arrow::MakeNullScalar(column.field->type())
                                   : holds_integers ? arrow::MakeScalar(leading_integer(*value))
                                                    : arrow::MakeScalar(*value));
  }
  return column;
}

}  // namespace

std::vector<PartitionColumn> find_partition_columns(std::span<const InputPath> paths) {
  std::vector<PartitionColumn> columns;
  for (const Key& key : find_keys(paths)) {
    const bool varies =
        std::ranges::count(key.value_by_file, key.value_by_file[0]) < std::ssize(key.value_by_file);
    if (key.is_below_named_folder || varies) columns.push_back(column_of(key));
  }
  return columns;
}

}  // namespace harrow::files
