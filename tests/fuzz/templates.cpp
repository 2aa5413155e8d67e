// Replacement templates: the result must be what the parsed template and the groups add up to.
// Input: options, the template, then the rows.
#include "../support/arrays.hpp"
#include "harrow/regex/pattern_set.hpp"
#include "regex/syntax/replacement.hpp"
#include "target.hpp"

namespace harrow::fuzz {
namespace {

/// Each matches at most once in a row, at its start.
struct Subject {
  explicit Subject(const std::string& text) : pattern(text), set({{text}}) {}

  Pattern pattern;
  PatternSet set;
};

const Subject& subject(std::size_t choice) {
  static const Subject kSubjects[] = {
      Subject(R"(\A[^,]+)"), Subject(R"(\A(\w*)(?P<gap>\s)?)"),
      Subject(R"(\A(?P<é>a)?(?P<b_1>[^a]*))"),
      Subject(R"(\A(.)(.)?(.)?(.)?(.)?(.)?(.)?(.)?(.)?(.)?(?P<name>.)?(.*))")};
  return kSubjects[choice % std::size(kSubjects)];
}

std::string wanted_for(const Pattern& pattern, const regex::Replacement& parts,
                       const std::vector<std::string>& rows, const Column& column) {
  ExtractOptions all;
  for (int group = 0; group <= std::ssize(pattern.group_names()); ++group) {
    all.groups.emplace_back(group);
  }
  const Array groups = pattern.extract(column, all);
  std::string wanted;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto text_of = [&](std::size_t group) {
      return groups.child(group).is_null(row) ? "" : groups.child(group).text(row);
    };
    wanted += row > 0 ? " '" : "['";
    if (!groups.is_null(row)) {
      wanted += parts.texts[0];
      for (std::size_t i = 0; i < parts.groups.size(); ++i) {
        wanted.append(text_of(parts.groups[i])).append(parts.texts[i + 1]);
      }
    }
    wanted.append(rows[row], text_of(0).size()) += '\'';
  }
  return wanted + "]";
}

}  // namespace

void fuzz_one(Input input) {
  const std::uint8_t choice = input.option();
  const Subject& chosen = subject(choice);
  const ReplaceOptions options{.literal = (choice & 28) == 28};
  const std::string text(input.piece());
  for (const Dialect dialect : {Dialect::kRe2, Dialect::kRust, Dialect::kJava})
    require_printable(template_hint(text, chosen.pattern.group_names(), dialect));
  const std::vector<std::string> rows = input.pieces();
  const test::Rows storage(rows);
  const Column column(storage.offsets, storage.bytes, Encoding::kBinary);

  regex::Replacement parts{.texts = {text}};
  const bool is_template = options.literal || is_accepted([&] {
                             parts = regex::parse_replacement(text, chosen.pattern.group_names());
                           });
  if (!is_template) {
    require(!is_accepted([&] { chosen.pattern.replace(column, text); }), "replace refuses it too");
    return;
  }
  if (text.find('\\') == std::string::npos) require_equal(parts.texts[0], text, "plain text");
  const std::string wanted = wanted_for(chosen.pattern, parts, rows, column);
  require_equal(test::show(chosen.pattern.replace(column, text, options)), wanted, "a pattern");
  require_equal(test::show(chosen.set.replace(column, {text}, options)), wanted, "a set");
}

}  // namespace harrow::fuzz
