#include <arrow/array.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/compute/api_vector.h>

#include <algorithm>

#include "cli/regex/operation.hpp"
#include "cli/regex/rule_set.hpp"
#include "files/io/errors.hpp"
#include "files/values/text_column.hpp"

namespace harrow::cli {
namespace {

using files::unwrap;

constexpr std::string_view kSubject = "the result";

ArrayPointer take(const arrow::Array& values, const arrow::Array& indices) {
  return unwrap(arrow::compute::Take(values, indices), kSubject);
}

class Classifier {
 public:
  explicit Classifier(const Invocation& invocation)
      : invocation_(invocation),
        device_(parse_device(invocation.device)),
        compiled_(invocation),
        fields_(compiled_.grok_fields) {
    files::TextColumn names;
    for (const Rule& rule : rules_) names.append(rule.name.empty() ? rule.pattern : rule.name);
    names_ = std::move(names).finish(arrow::utf8());
    plan_columns();
  }

  Answer classify(const Column& column) const {
    if (columns_.empty() && !lists_groups_) {
      const ArrayPointer first = to_arrow(set_.first(column, device_));
      return {.columns = {{"", take(*names_, *first)}}, .matches = first};
    }
    const ArrayPointer matches = to_arrow(set_.extract(column, device_));
    const auto parts = unwrap(static_cast<const arrow::StructArray&>(*matches).Flatten(), kSubject);
    Answer answer{.columns = {{"", take(*names_, *parts[0])}}, .matches = matches};
    for (const NamedColumn& named : columns_) {
      ArrayPointer values = gather(named, static_cast<const arrow::Int32Array&>(*parts[0]),
                                   static_cast<const arrow::ListArray&>(*parts[1]));
      if (!named.type.is_text()) {
        const Values typed = on_column(values, [&](const Column& text) {
          return convert(text, named.type, named.name, invocation_.on_error);
        });
        answer.failures += typed.failures();
        values = to_arrow(typed);
      }
      answer.columns.emplace_back(named.name, values);
    }
    if (lists_groups_) answer.columns.emplace_back("groups", parts[1]);
    return answer;
  }

 private:
  /// A field that one rule or more have.
  struct NamedColumn {
    std::string name;
    ValueType type;
    std::vector<std::vector<int>> places_by_rule;  // in the rule's list of groups
  };

  void plan_columns() {
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
      const std::vector<std::string>& groups = set_.group_names(rule);
      for (const std::string& name : groups) {
        if (!invocation_.is_grok && !name.empty()) fields_[rule].push_back({name, {name}});
      }
      lists_groups_ =
          lists_groups_ || (!invocation_.is_grok && !groups.empty() && fields_[rule].empty());
      for (const Field& field : fields_[rule]) {
        auto column = std::ranges::find(columns_, field.name, &NamedColumn::name);
        if (column == columns_.end()) column = columns_.insert(column, {field.name, field.type});
        if (column->type.is_text()) column->type = field.type;
        if (!field.type.is_text() && field.type.spelling() != column->type.spelling()) {
          files::fail(rules_[rule].place,
                      "an earlier rule has '" + field.name + "' as " + column->type.spelling());
        }
        column->places_by_rule.resize(rules_.size());
        for (const Group& group : field.groups) {
          column->places_by_rule[rule].push_back(
              std::ranges::find(groups, std::get<std::string>(group)) - groups.begin());
        }
      }
    }
    for (const std::string& list : invocation_.types) {
      for (const auto& [name, type] : parse_types(list)) {
        const auto column = std::ranges::find(columns_, name, &NamedColumn::name);
        if (column == columns_.end())
          files::fail(invocation_.rules, "no rule has a group named '" + name + "'");
        column->type = type;
      }
    }
    for (NamedColumn& column : columns_) {
      if (invocation_.year) column.type = column.type.in_year(*invocation_.year);
    }
  }

  /// For each row, the first of the column's groups that its rule has set.
  static ArrayPointer gather(const NamedColumn& column, const arrow::Int32Array& rules,
                             const arrow::ListArray& groups) {
    arrow::Int32Builder items;
    files::check(items.Reserve(rules.length()), kSubject);
    for (std::int64_t row = 0; row < rules.length(); ++row) {
      std::span<const int> places;
      if (rules.IsValid(row)) places = column.places_by_rule[rules.Value(row)];
      const auto set = std::ranges::find_if(places, [&](int place) {
        return groups.values()->IsValid(groups.value_offset(row) + place);
      });
      if (set == places.end()) {
        items.UnsafeAppendNull();
      } else {
        items.UnsafeAppend(groups.value_offset(row) + *set);
      }
    }
    return take(*groups.values(), *unwrap(items.Finish(), kSubject));
  }

  const Invocation& invocation_;
  Device device_;
  RuleSet compiled_;
  const std::vector<Rule>& rules_ = compiled_.rules;
  const PatternSet& set_ = compiled_.set;
  std::vector<std::vector<Field>> fields_;  // of each rule
  ArrayPointer names_;
  std::vector<NamedColumn> columns_;
  bool lists_groups_ = false;  // for rules that have groups and name none
};

}  // namespace

Operation classify_operation(const Invocation& invocation) {
  return [classifier = std::make_shared<const Classifier>(invocation)](const Column& column) {
    return classifier->classify(column);
  };
}

}  // namespace harrow::cli
