#include "regex/analysis/facts.hpp"
#include "regex/ops/building_blocks.hpp"
#include "regex/syntax/replacement.hpp"

namespace harrow::regex {

Replacement read_replacement(const Syntax& syntax, TextType type, std::string_view replacement,
                             const ReplaceOptions& options) {
  if (replacement.size() > INT32_MAX)
    throw LimitError("the replacement is past the limit of 2 GiB");
  if (type.encoding == Encoding::kUtf8 &&
      find_invalid_utf8(replacement) != std::string_view::npos) {
    throw Error("the replacement is not valid UTF-8, which only a binary column can hold");
  }
  if (options.literal) return {.texts = {std::string(replacement)}};
  Replacement parsed = parse_replacement(replacement, syntax.group_names, syntax.dialect);
  for (const std::uint32_t group : parsed.groups) check_exact(syntax, group);
  return parsed;
}

Operation replace_operation(const Syntax& syntax, TextType type, std::string_view replacement,
                            const ReplaceOptions& options) {
  const Replacement parsed = read_replacement(syntax, type, replacement, options);
  const Query query =
      span_query(options.count == 1 ? Query::Scope::kFirst : Query::Scope::kAll, parsed.groups);
  return {.name = "replace",
          .query = query,
          .result = ArrayData::of_text(type),
          .recipe = {.kind = Recipe::Kind::kReplaced,
                     .templates = {{parsed.texts, columns_of(parsed.groups, query)}},
                     .dropped = query.wants_all() ? dropped_of(syntax) : DroppedMatches{},
                     .most = options.count,
                     .reads_ahead = is_anchored(syntax.root)}};
}

}  // namespace harrow::regex
