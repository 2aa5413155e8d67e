#include "cli/regex/operation.hpp"
#include "cli/regex/target.hpp"
#include "files/io/notices.hpp"

namespace harrow::cli {

Operation pairs_operation(const Invocation& invocation, const std::vector<files::InputPath>& inputs,
                          files::InputTable& table) {
  Pairs pairs;
  const auto add_keys = [&](const Targets& targets, const files::SourcedRows& rows) {
    for (const Target& target : targets)
      on_column(target.text(rows), [&](const Column& text) { pairs.add_keys_of(text); });
  };
  for (const std::string& key : invocation.keys) pairs.add_key(key);
  if (invocation.keys.empty()) {
    const Targets targets = choose_targets(invocation, table);
    if (const files::SourcedRows* rows = table.peek()) add_keys(targets, *rows);
    const files::QuietStretch quiet;  // the second reading gives the notices
    files::ReadOptions read = invocation.read;
    read.passes_columns_on = false;
    for (const files::InputPath& input : inputs) {
      if (!input.is_regular || input.path == "-") continue;
      files::InputTable file({input}, read);
      const Targets own = choose_targets(invocation, file);
      while (const auto rows = file.next()) add_keys(own, *rows);
    }
    for (const std::string& list : invocation.types) {
      for (const auto& [name, type] : parse_types(list)) pairs.add_key(name);
    }
    pairs.refuse_other_keys();
  }
  if (pairs.fields().empty() && table.peek() != nullptr)
    files::fail(table.first_name(), "it has no key=value pair to make a column of: give --keys");
  set_types(invocation, pairs);
  return [pairs, &invocation](const Column& column) {
    return answer_of(pairs, pairs.extract(column, invocation.on_error));
  };
}

}  // namespace harrow::cli
