#include <arrow/array.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/array/concatenate.h>
#include <arrow/compute/api_vector.h>

#include <algorithm>

#include "base/printable.hpp"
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
      const ArrayPointer values =
          read_column(named, static_cast<const arrow::Int32Array&>(*parts[0]),
                      static_cast<const arrow::ListArray&>(*parts[1]), answer.failures);
      answer.columns.emplace_back(named.name, values);
    }
    if (lists_groups_) answer.columns.emplace_back("groups", parts[1]);
    return answer;
  }

 private:
  /// How some rules spell a column's values.
  struct Spelling {
    ValueType type;
    std::vector<std::vector<int>> places_by_rule;  // in the rule's list of groups
  };

  /// A field that one rule or more have.
  struct NamedColumn {
    std::string name;
    ValueType type;  // for the rules that give none
    std::vector<Spelling> spellings;
  };

  void plan_columns() {
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
      const std::vector<std::string>& groups = set_.group_names(rule);
      for (const std::string& name : groups) {
        if (!invocation_.is_grok && !name.empty()) fields_[rule].push_back({name, {name}});
      }
      lists_groups_ =
          lists_groups_ || (!invocation_.is_grok && !groups.empty() && fields_[rule].empty());
    }
    apply_types();
    for (const std::vector<Field>& fields : fields_) {
      for (const Field& field : fields) {
        auto column = std::ranges::find(columns_, field.name, &NamedColumn::name);
        if (column == columns_.end()) column = columns_.insert(column, {field.name});
        if (column->type.is_text()) column->type = field.type;
      }
    }
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
      for (const Field& field : fields_[rule])
        add_spelling(*std::ranges::find(columns_, field.name, &NamedColumn::name), rule, field);
    }
  }

  /// A rule's own types outweigh `--types`, and that outweighs grok's.
  void apply_types() {
    const auto set_type = [&](std::size_t rule, const std::string& name, const ValueType& type) {
      const auto field = std::ranges::find(fields_[rule], name, &Field::name);
      if (field != fields_[rule].end()) field->type = type;
      return field != fields_[rule].end();
    };
    for (const std::string& list : invocation_.types) {
      for (const auto& [name, type] : parse_types(list)) {
        bool is_found = false;
        for (std::size_t rule = 0; rule < rules_.size(); ++rule)
          is_found |= set_type(rule, name, type);
        if (!is_found) files::fail(invocation_.rules, "no rule has a group named '" + name + "'");
      }
    }
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
      try {
        for (const auto& [name, type] : parse_types(rules_[rule].types)) {
          if (!set_type(rule, name, type))
            throw Error(printable("it has no group named '" + name + "'"));
        }
      } catch (const Error& error) {
        blame(rules_[rule], error);
      }
    }
  }

  void add_spelling(NamedColumn& column, std::size_t rule, const Field& field) const {
    ValueType type = field.type.is_text() ? column.type : field.type;
    if (invocation_.year) type = type.in_year(*invocation_.year);
    if (invocation_.zone) type = type.in_zone(*invocation_.zone);
    std::vector<Spelling>& spellings = column.spellings;
    if (!spellings.empty() && spellings[0].type.arrow_format() != type.arrow_format()) {
      const bool are_times = type.arrow_format().starts_with("ts") &&
                             spellings[0].type.arrow_format().starts_with("ts");
      files::fail(rules_[rule].place,
                  "an earlier rule has '" + field.name + "' as " + spellings[0].type.spelling() +
                      (are_times ? ", and only one of the two names a zone: give --timezone" : ""));
    }
    auto same = std::ranges::find(spellings, type.spelling(),
                                  [](const Spelling& other) { return other.type.spelling(); });
    if (same == spellings.end()) same = spellings.insert(same, {type});
    same->places_by_rule.resize(rules_.size());
    const std::vector<std::string>& groups = set_.group_names(rule);
    for (const Group& group : field.groups) {
      same->places_by_rule[rule].push_back(std::ranges::find(groups, std::get<std::string>(group)) -
                                           groups.begin());
    }
  }

  /// Each spelling gives a whole column that is null in the rows of the others.
  ArrayPointer read_column(const NamedColumn& column, const arrow::Int32Array& rules,
                           const arrow::ListArray& groups, std::size_t& failures) const {
    arrow::ArrayVector parts;
    for (const Spelling& spelling : column.spellings) {
      parts.push_back(gather(spelling, rules, groups));
      if (spelling.type.is_text()) continue;
      const Values typed = on_column(parts.back(), [&](const Column& text) {
        return convert(text, spelling.type, column.name, invocation_.on_error);
      });
      failures += typed.failures();
      parts.back() = to_arrow(typed);
    }
    if (parts.size() == 1) return parts[0];
    const std::int64_t rows = rules.length();
    std::vector<std::int64_t> places(rows);
    for (std::int64_t row = 0; row < rows; ++row) {
      const auto set =
          std::ranges::find_if(parts, [row](const auto& part) { return part->IsValid(row); });
      places[row] = row + (set == parts.end() ? 0 : rows * (set - parts.begin()));
    }
    return take(*unwrap(arrow::Concatenate(parts), kSubject),
                arrow::Int64Array(rows, arrow::Buffer::FromVector(std::move(places))));
  }

  /// For each row, the first of the spelling's groups that its rule has set.
  static ArrayPointer gather(const Spelling& spelling, const arrow::Int32Array& rules,
                             const arrow::ListArray& groups) {
    arrow::Int32Builder items;
    files::check(items.Reserve(rules.length()), kSubject);
    for (std::int64_t row = 0; row < rules.length(); ++row) {
      std::span<const int> places;
      if (rules.IsValid(row)) places = spelling.places_by_rule[rules.Value(row)];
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
