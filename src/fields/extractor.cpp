#include "harrow/regex/extractor.hpp"

#include <algorithm>

#include "base/printable.hpp"
#include "columns/source.hpp"
#include "fields/exported.hpp"
#include "fields/misfits.hpp"
#include "fields/text.hpp"
#include "fields/value_reader.hpp"
#include "scalars/device_fields.hpp"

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
    : FieldList(fields_for(pattern, options)), pattern_(std::move(pattern)) {}

Extractor::Extractor(Pattern pattern, std::vector<Field> fields)
    : FieldList(std::move(fields)), pattern_(std::move(pattern)) {
  for (const Field& field : fields_) {
    if (field.groups.empty()) throw Error("field '" + printable(field.name) + "' has no group");
  }
}

Field& FieldList::field_named(std::string_view name) {
  const auto found = std::ranges::find(fields_, name, &Field::name);
  if (found != fields_.end()) return *found;
  std::string names;
  for (const Field& field : fields_)
    names += (names.empty() ? ": the fields are " : ", ") + field.name;
  throw Error(printable("there is no field '" + std::string(name) + "'" + names));
}

void FieldList::set_type(std::string_view name, ValueType type) {
  field_named(name).type = std::move(type);
}

void FieldList::set_types(std::string_view list) {
  for (auto& [name, type] : parse_types(list)) set_type(name, std::move(type));
}

void FieldList::keep_only(const std::vector<std::string>& names) {
  std::vector<Field> kept;
  for (const std::string& name : names) {
    kept.push_back(field_named(name));
    if (std::ranges::count(names, name) > 1) {
      throw Error("field '" + printable(name) + "' is chosen twice");
    }
  }
  fields_ = std::move(kept);
}

ExtractOptions Extractor::wanted_groups() const {
  if (fields_.empty()) {
    throw Error(
        "the pattern has no field to extract: name the parts that you want, as in %{INT:n}");
  }
  ExtractOptions wanted;
  for (const Field& field : fields_) {
    wanted.groups.insert(wanted.groups.end(), field.groups.begin(), field.groups.end());
  }
  return wanted;
}

ValueType FieldList::type_of(const Field& field) const {
  const ValueType type = year_ ? field.type.in_year(*year_) : field.type;
  return zone_ ? type.in_zone(*zone_) : type;
}

Records FieldList::records_of(Array matches, const Column& column, OnError on_error) const {
  Records records{std::move(matches)};
  const bool is_list = records.matches.kind() == ArrayKind::kList;
  const Array items = is_list ? records.matches.child(0) : records.matches;
  std::size_t child = 0;
  for (const Field& field : fields_) {
    std::vector<Array> groups;
    while (groups.size() < field.groups.size()) groups.push_back(items.child(child++));
    Array text = first_that_is_set(groups, column.source().type);
    if (field.type.is_text()) {
      records.columns.emplace_back(std::move(text));
      continue;
    }
    fields::Exported exported;
    text.export_to(exported.schema, exported.array);
    try {
      records.columns.emplace_back(
          convert(exported.column(), type_of(field), field.name, on_error));
    } catch (const ConversionError& error) {
      std::size_t row = is_list ? 0 : error.row();
      while (is_list && records.matches.items(row).second <= error.row()) ++row;
      throw ConversionError(row, error.problem());
    }
  }
  return records;
}

Array Extractor::device_fields_of(const Array& matches, const Column& column,
                                  OnError on_error) const {
  if (matches.device() == Device::kCpu) throw Error("the column is not on a device");
  std::vector<ValueType> types;
  std::vector<scalars::FieldPlan> plans;
  for (const Field& field : fields_) {
    const ValueType& type = types.emplace_back(type_of(field));
    scalars::FieldPlan& plan =
        plans.emplace_back(scalars::FieldPlan{field.name, field.groups.size()});
    if (type.is_text()) continue;
    fields::check_convertible(type, field.name);
    plan.reader = type.reader().view();
    plan.arrow_format = type.reader().arrow_format;
  }
  const auto [array, misfit] = make_device_fields(matches, plans, column.source().place);
  if (misfit && on_error == OnError::kThrow) {
    fields::refuse_value(misfit->row, misfit->text, types[misfit->field],
                         fields_[misfit->field].name);
  }
  return array;
}

Records Extractor::extract(const Column& column, OnError on_error, Device device) const {
  return records_of(pattern_.extract(column, wanted_groups(), device).to_host(), column, on_error);
}

Records Extractor::extract_all(const Column& column, OnError on_error, Device device) const {
  return records_of(pattern_.extract_all(column, wanted_groups(), device).to_host(), column,
                    on_error);
}

Array Extractor::extract_on_device(const Column& column, OnError on_error) const {
  return device_fields_of(pattern_.extract(column, wanted_groups()), column, on_error);
}

Array Extractor::extract_all_on_device(const Column& column, OnError on_error) const {
  return device_fields_of(pattern_.extract_all(column, wanted_groups()), column, on_error);
}

}  // namespace harrow
