#include "harrow/regex/extractor.hpp"

#include <algorithm>

#include "base/printable.hpp"
#include "columns/source.hpp"
#include "fields/exported.hpp"
#include "fields/text.hpp"

namespace harrow {
namespace {

std::vector<Field> fields_for(const Pattern& pattern, const ExtractOptions& options) {
  // The result for no rows checks the choice, and names the fields as `extract` does.
  constexpr std::int32_t kNoRows[] = {0};
  const Array empty = pattern.extract(Column(kNoRows, ""), options, Device::kCpu);
  std::vector<Field> fields;
  fields.reserve(empty.child_count());
  for (std::size_t i = 0; i < empty.child_count(); ++i) {
    const Group group = options.groups.empty() ? Group(static_cast<int>(i) + 1) : options.groups[i];
    fields.push_back({std::string(empty.child(i).name()), {group}});
  }
  return fields;
}

Array first_that_is_set(std::span<const Array> groups, columns::TextType type) {
  if (groups.size() == 1) return groups[0];
  auto merged = columns::ArrayData::of_text(type);
  for (std::size_t row = 0; row < groups[0].size(); ++row) {
    const auto set = std::ranges::find_if(groups, [&](const Array& a) { return !a.is_null(row); });
    const std::string_view text = set == groups.end() ? "" : set->text(row);
    merged.validity.push_back(set != groups.end());
    merged.bytes.append({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
    merged.offsets.push_back(static_cast<std::uint32_t>(merged.bytes.size()));
  }
  merged.finish();
  return Array(std::make_shared<const columns::ArrayData>(std::move(merged)));
}

}  // namespace

std::vector<std::pair<std::string, ValueType>> parse_types(std::string_view list) {
  std::vector<std::pair<std::string, ValueType>> types;
  while (!fields::trimmed(list).empty()) {
    const std::string_view item = list.substr(0, fields::find_outside_brackets(list, ','));
    list.remove_prefix(std::min(item.size() + 1, list.size()));
    const std::size_t colon = fields::find_outside_brackets(item, ':');
    if (colon == item.size()) {
      throw Error("expected NAME:TYPE, as in status:int, not '" + printable(item) + "'");
    }
    types.emplace_back(fields::trimmed(item.substr(0, colon)), ValueType(item.substr(colon + 1)));
  }
  return types;
}

Extractor::Extractor(Pattern pattern, const ExtractOptions& options)
    : pattern_(std::move(pattern)), fields_(fields_for(pattern_, options)) {}

Extractor::Extractor(Pattern pattern, std::vector<Field> fields)
    : pattern_(std::move(pattern)), fields_(std::move(fields)) {
  for (const Field& field : fields_) {
    if (field.groups.empty()) throw Error("field '" + printable(field.name) + "' has no group");
  }
}

Field& Extractor::field_named(std::string_view name) {
  const auto found = std::ranges::find(fields_, name, &Field::name);
  if (found != fields_.end()) return *found;
  std::string names;
  for (const Field& field : fields_)
    names += (names.empty() ? ": the fields are " : ", ") + field.name;
  throw Error(printable("there is no field '" + std::string(name) + "'" + names));
}

void Extractor::set_type(std::string_view name, ValueType type) {
  field_named(name).type = std::move(type);
}

void Extractor::set_types(std::string_view list) {
  for (auto& [name, type] : parse_types(list)) set_type(name, std::move(type));
}

void Extractor::keep_only(const std::vector<std::string>& names) {
  std::vector<Field> kept;
  for (const std::string& name : names) {
    kept.push_back(field_named(name));
    if (std::ranges::count(names, name) > 1) {
      throw Error("field '" + printable(name) + "' is chosen twice");
    }
  }
  fields_ = std::move(kept);
}

Records Extractor::extract(const Column& column, OnError on_error, Device device) const {
  if (fields_.empty()) {
    throw Error(
        "the pattern has no field to extract: name the parts that you want, as in %{INT:n}");
  }
  ExtractOptions wanted;
  for (const Field& field : fields_) {
    wanted.groups.insert(wanted.groups.end(), field.groups.begin(), field.groups.end());
  }
  Records records{pattern_.extract(column, wanted, device).to_host()};
  std::size_t child = 0;
  for (const Field& field : fields_) {
    std::vector<Array> groups;
    while (groups.size() < field.groups.size()) groups.push_back(records.matches.child(child++));
    Array text = first_that_is_set(groups, column.source().type);
    if (field.type.is_text()) {
      records.columns.emplace_back(std::move(text));
      continue;
    }
    fields::Exported exported;
    text.export_to(exported.schema, exported.array);
    const ValueType type = year_ ? field.type.in_year(*year_) : field.type;
    records.columns.emplace_back(convert(exported.column(), type, field.name, on_error));
  }
  return records;
}

}  // namespace harrow
