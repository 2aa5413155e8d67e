// classify and redact.
#include <arrow/array.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/compute/api_vector.h>

#include <algorithm>

#include "cli/operation.hpp"
#include "cli/rules.hpp"
#include "files/errors.hpp"
#include "files/text_column.hpp"
#include "harrow/regex/pattern_set.hpp"

namespace harrow::cli {
namespace {

using files::unwrap;

constexpr std::string_view kSubject = "the result";

/// What a rule's error says, after the rule's place. It may have several lines.
[[noreturn]] void blame(const Rule& rule, const Error& error) {
  const std::string name = rule.name == rule.pattern ? "" : " (" + rule.name + ")";
  throw Error(regex::printable(rule.place + name) + ": " + error.what());
}

ArrayPointer take(const arrow::Array& values, const arrow::Array& indices) {
  return unwrap(arrow::compute::Take(values, indices), kSubject);
}

class RuleSet {
 public:
  explicit RuleSet(const Job& job)
      : job_(job),
        device_(parse_device(job.device)),
        rules_(read_rules(job.rules)),
        fields_(rules_.size()),
        set_(compile()) {
    files::TextColumn names;
    for (const Rule& rule : rules_) names.append(rule.name);
    names_ = std::move(names).finish(arrow::utf8());
    if (job.command == Command::kClassify) plan_columns();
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
        fields::Exported text;
        export_array(*values, text);
        const Values typed = convert(text.column(), named.type, named.name, job_.on_error);
        answer.failures += typed.failures();
        values = to_arrow(typed);
      }
      answer.columns.emplace_back(named.name, values);
    }
    if (lists_groups_) answer.columns.emplace_back("groups", parts[1]);
    return answer;
  }

  Answer redact(const Column& column) const {
    Answer answer{.columns = {{"", to_arrow(set_.replace(column, replacements_, {}, device_))}}};
    if (!job_.report) return answer;
    const auto spans =
        std::static_pointer_cast<arrow::ListArray>(to_arrow(set_.spans(column, device_)));
    const auto& hits = static_cast<const arrow::StructArray&>(*spans->values());
    const auto named =
        arrow::StructArray::Make({take(*names_, *hits.field(0)), hits.field(1), hits.field(2)},
                                 std::vector<std::string>{"rule", "start", "end"});
    answer.hits =
        unwrap(arrow::ListArray::FromArrays(*spans->offsets(), *unwrap(named, kSubject)), kSubject);
    return answer;
  }

 private:
  /// A field that one rule or more have.
  struct NamedColumn {
    std::string name;
    ValueType type;
    std::vector<std::vector<int>> places_by_rule;  // in the rule's list of groups
  };

  PatternSet compile() {
    const std::optional<Grok> grok = job_.is_grok ? std::optional(read_grok(job_)) : std::nullopt;
    std::vector<SetMember> members;
    for (const Rule& rule : rules_) {
      SetMember& member = members.emplace_back(SetMember{rule.pattern, rule.flags | job_.flags});
      replacements_.push_back(rule.replacement.value_or(job_.replacement));
      if (!grok) continue;
      try {
        const Extractor expanded = grok->compile(member.pattern, member.flags, job_.limits);
        member.pattern = expanded.pattern().pattern();
        fields_[members.size() - 1] = expanded.fields();
      } catch (const Error& error) {
        blame(rule, error);
      }
    }
    constexpr std::int32_t kNoRows[] = {0};
    const Column nothing(kNoRows, "");
    try {
      PatternSet set(members, job_.limits);
      if (job_.command == Command::kRedact) set.replace(nothing, replacements_, {}, Device::kCpu);
      return set;
    } catch (const Error&) {
      // The set knows a rule by its index. Alone, the bad one fails in words that suit its line.
      for (std::size_t i = 0; i < members.size(); ++i) {
        try {
          const Pattern alone(members[i].pattern, members[i].flags, job_.limits);
          if (job_.command == Command::kRedact)
            alone.replace(nothing, replacements_[i], {}, Device::kCpu);
        } catch (const Error& error) {
          blame(rules_[i], error);
        }
      }
      throw;
    }
  }

  void plan_columns() {
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
      const std::vector<std::string>& groups = set_.group_names(rule);
      for (const std::string& name : groups) {
        if (!job_.is_grok && !name.empty()) fields_[rule].push_back({name, {name}});
      }
      lists_groups_ = lists_groups_ || (!job_.is_grok && !groups.empty() && fields_[rule].empty());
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
    for (const std::string& list : job_.types) {
      for (const auto& [name, type] : parse_types(list)) {
        const auto column = std::ranges::find(columns_, name, &NamedColumn::name);
        if (column == columns_.end())
          files::fail(job_.rules, "no rule has a group named '" + name + "'");
        column->type = type;
      }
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

  const Job& job_;
  Device device_;
  std::vector<Rule> rules_;
  std::vector<std::vector<Field>> fields_;  // of each rule
  std::vector<std::string> replacements_;
  PatternSet set_;
  ArrayPointer names_;
  std::vector<NamedColumn> columns_;
  bool lists_groups_ = false;  // for rules that have groups and name none
};

}  // namespace

Operation rules_operation(const Job& job) {
  return [rules = std::make_shared<const RuleSet>(job), &job](const Column& column) {
    return job.command == Command::kClassify ? rules->classify(column) : rules->redact(column);
  };
}

}  // namespace harrow::cli
