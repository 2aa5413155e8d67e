#include "cli/regex/searcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fields/text.hpp"
#include "files/io/notices.hpp"
#include "files/read/identify.hpp"
#include "files/read/lines.hpp"
#include "files/values/text_column.hpp"

namespace harrow::cli {
namespace {

std::vector<std::string> given_patterns(const Invocation& invocation) {
  const GrepOptions& grep = invocation.grep;
  std::vector<std::string> patterns;
  for (const std::string& argument : grep.patterns) {
    // A regular expression may itself have line breaks, for rows that have them.
    std::string_view rest = argument;
    for (std::size_t end = 0; grep.is_fixed && (end = rest.find('\n')) != std::string_view::npos;
         rest.remove_prefix(end + 1)) {
      patterns.emplace_back(rest.substr(0, end));
    }
    patterns.emplace_back(rest);
  }
  for (const std::string& path : grep.pattern_files) {
    files::InputFile file(path);
    if (is_columnar(files::unwrap_and_identify(file, {.format = files::Format::kText})))
      files::fail(file.name(), "expected a pattern on each line");
    for (files::Lines lines(file); lines.load();) {
      while (const auto line = lines.next()) {
        if (files::first_invalid_byte(*line) != std::string_view::npos)
          files::fail(files::at_line(file.name(), lines.count()), "this is not UTF-8");
        if (line->empty() && !grep.whole_rows) {
          files::notify(files::at_line(file.name(), lines.count()),
                        "a blank line is a pattern that matches every row, as in grep");
        }
        patterns.emplace_back(*line);
      }
    }
  }
  return patterns;
}

bool is_plain(char c) {
  return fields::is_name_character(c) || c == ' ' || static_cast<unsigned char>(c) >= 0x80;
}

/// Every dialect reads these escapes alike.
std::string escaped(std::string_view text) {
  std::string pattern;
  for (const char c : text)
    pattern += is_plain(c) ? std::string(1, c) : fmt::format(R"(\x{:02x})", c);
  return pattern;
}

/// What stands before and after the pattern, for -x or else -w.
std::pair<const char*, const char*> bounds_for(const Invocation& invocation) {
  if (invocation.grep.whole_rows) return {R"(\A)", R"(\z)"};
  if (invocation.dialect == Dialect::kRe2)
    throw Error(R"(-w needs lookaround, which RE2 lacks: write \b round the pattern)");
  if (invocation.dialect == Dialect::kRust) return {R"(\b{start-half})", R"(\b{end-half})"};
  return {R"((?<!\w))", R"((?!\w))"};
}

/// Flags for the whole pattern must stay in front.
std::string with_bounds(std::string_view pattern, const Invocation& invocation) {
  if (!invocation.grep.whole_rows && !invocation.grep.whole_words) return std::string(pattern);
  std::string flags;
  while (pattern.starts_with("(?")) {
    const std::size_t length = 2 + fields::leading_name(pattern.substr(2)).size();
    if (!pattern.substr(length).starts_with(')')) break;
    flags += pattern.substr(0, length + 1);
    pattern.remove_prefix(length + 1);
  }
  const char* end_of_comment = flags.find('x') != std::string::npos ? "\n" : "";
  const auto [before, after] = bounds_for(invocation);
  return fmt::format("{}{}(?:{}{}){}", flags, before, pattern, end_of_comment, after);
}

std::variant<Pattern, PatternSet> compile_search(const Invocation& invocation) {
  const GrepOptions& grep = invocation.grep;
  std::vector<std::string> patterns = given_patterns(invocation);
  // Of the words that start at one place, grep shows the longest.
  std::ranges::stable_sort(patterns, std::greater(), &std::string::size);
  for (std::string& pattern : patterns) {
    if (grep.is_fixed) {
      pattern = escaped(pattern);
    } else if (!std::ranges::all_of(pattern, is_plain)) {
      // Alone, a bad one is named in its own words.
      Pattern alone = compile_pattern(invocation, pattern);
      if (patterns.size() == 1 && !grep.whole_rows && !grep.whole_words) return alone;
      pattern = alone.pattern();
    }
  }
  if (patterns.empty()) patterns.emplace_back(R"([^\s\S])");
  // Groups and flags would change their meaning in one alternation.
  const auto has_group = [](const std::string& text) {
    return text.find('(') != std::string::npos;
  };
  if (patterns.size() == 1 || std::ranges::none_of(patterns, has_group)) {
    return Pattern(with_bounds(fmt::to_string(fmt::join(patterns, "|")), invocation),
                   invocation.dialect, invocation.flags, invocation.limits);
  }
  std::vector<SetMember> members;
  members.reserve(patterns.size());
  for (const std::string& pattern : patterns)
    members.push_back({with_bounds(pattern, invocation), invocation.flags, invocation.dialect});
  return PatternSet(members, invocation.limits);
}

}  // namespace

Searcher::Searcher(const Invocation& invocation)
    : device_(parse_device(invocation.device)), compiled_(compile_search(invocation)) {}

std::optional<Pattern> Searcher::as_one_pattern() const {
  const auto* pattern = std::get_if<Pattern>(&compiled_);
  return pattern != nullptr ? std::optional(*pattern) : std::nullopt;
}

ArrayPointer Searcher::contains(const Column& column) const {
  return to_arrow(
      std::visit([&](const auto& own) { return own.contains(column, device_); }, compiled_));
}

std::vector<Searcher::Spans> Searcher::spans(const Column& column) const {
  const Array lists =
      std::visit([&](const auto& own) { return own.spans(column, device_); }, compiled_);
  const Array matches = lists.child(0);
  // A pattern lists each match's groups, and a set gives its member first.
  const bool has_groups = matches.kind() == ArrayKind::kList;
  const Array spans = has_groups ? matches.child(0) : matches;
  const Array starts = spans.child(spans.child_count() - 2);
  const Array ends = spans.child(spans.child_count() - 1);
  std::vector<Spans> by_row(lists.size());
  for (std::size_t row = 0; row < lists.size(); ++row) {
    for (auto [match, end] = lists.items(row); match < end; ++match) {
      const std::size_t whole = has_groups ? matches.items(match).first : match;
      by_row[row].emplace_back(starts.integer(whole), ends.integer(whole));
    }
  }
  return by_row;
}

}  // namespace harrow::cli
