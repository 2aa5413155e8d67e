#include "regex/ops/building_blocks.hpp"
#include "regex/plan/facts.hpp"
#include "regex/simd/output.hpp"
#include "regex/syntax/replacement.hpp"

namespace harrow::regex {
namespace {

Substitution substitution_for(const Replacement& replacement, const Query& query,
                              const Syntax& syntax) {
  const MatchTable table(query);
  Substitution substitution;
  substitution.reads_ahead = is_anchored(syntax.root);
  for (std::size_t i = 0; i < replacement.texts.size(); ++i) {
    const std::string& text = replacement.texts[i];
    substitution.pieces.push_back(
        {.text_offset = static_cast<std::uint32_t>(substitution.texts.size()),
         .text_length = static_cast<std::uint32_t>(text.size()),
         .column = i < replacement.groups.size() ? table.column_of(replacement.groups[i]) : 0});
    substitution.texts.append({bytes_of(text), text.size()});
  }
  return substitution;
}

}  // namespace

Replacement read_replacement(const Syntax& syntax, TextType type, std::string_view replacement,
                             const ReplaceOptions& options) {
  if (replacement.size() > INT32_MAX)
    throw LimitError("the replacement is past the limit of 2 GiB");
  if (type.encoding == Encoding::kUtf8 &&
      find_invalid_utf8(replacement) != std::string_view::npos) {
    throw Error("the replacement is not valid UTF-8, which only a binary column can hold");
  }
  return options.literal ? Replacement{.texts = {std::string(replacement)}}
                         : parse_replacement(replacement, syntax.group_names);
}

Operation replace_operation(const Syntax& syntax, TextType type, std::string_view replacement,
                            const ReplaceOptions& options) {
  const Replacement parsed = read_replacement(syntax, type, replacement, options);
  const Query query =
      span_query(options.count == 1 ? Query::Scope::kFirst : Query::Scope::kAll, parsed.groups);
  const auto substitution =
      std::make_shared<const Substitution>(substitution_for(parsed, query, syntax));
  const auto make_writer = [substitution, most = options.count] {
    return [=, scratch = std::make_shared<columns::Buffer<std::uint32_t>>()](
               const Batch& batch, MatchTable& table, ArrayData& result) {
      if (most > 1) table.keep(MatchTable::End::kFirst, most);
      append_replaced(batch, table, *substitution, *scratch, result);
    };
  };
  return {.name = "replace",
          .query = query,
          .result = ArrayData::of_text(type),
          .make_writer = make_writer,
          .recipe = {.kind = Recipe::Kind::kReplaced,
                     .templates = {{parsed.texts, columns_of(parsed.groups, query)}},
                     .most = options.count}};
}

}  // namespace harrow::regex
