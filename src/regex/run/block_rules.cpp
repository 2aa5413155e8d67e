#include "harrow/regex/block_rules.hpp"

#include <algorithm>
#include <tuple>

#include "regex/run/run_set.hpp"
#include "regex/sets/block_syntax.hpp"
#include "regex/sets/merge_hits.hpp"

namespace harrow {
namespace {

using Hit = BlockRules::Hit;
using regex::kUnset;
using regex::SetOperation;
using regex::SetProgram;
using regex::Syntax;

constexpr std::uint32_t kLongestContext = 10'000;

/// `lines` tell where each row lies in the text that the hits' positions are to count in.
void find_hits(const SetProgram& set, const SetOperation& operation, const Column& rows,
               std::span<const BlockRules::Span> lines, std::vector<Hit>& hits) {
  const Array lists = run_set(set, operation, rows, Device::kCpu);
  const Array numbers = lists.child(0);
  for (std::size_t row = 0; row < lines.size(); ++row) {
    for (auto [at, end] = lists.items(row); at < end;) {
      Hit& hit = hits.emplace_back(Hit{static_cast<std::uint32_t>(numbers.integer(at++))});
      for (; hit.spans.size() <= operation.query.groups.size(); at += 2) {
        const auto position = [&](std::size_t i) {
          return numbers.integer(i) < 0 ? kUnset : lines[row].start + numbers.integer(i);
        };
        hit.spans.push_back({position(at), position(at + 1)});
      }
    }
  }
}

struct MergedHits {
  explicit MergedHits(const std::vector<Hit>& hits) {
    for (const Hit& hit : hits) {
      members.push_back(hit.rule);
      for (const auto [start, end] : hit.spans) spans.push_back({start, end});
    }
  }

  std::vector<std::uint32_t> members;
  std::vector<regex::Span> spans;  // hit after hit
};

struct HitRows {
  regex::Span& span(std::uint32_t column, std::uint32_t slot) const {
    return spans[std::size_t{slot} * columns + column];
  }

  regex::Span* spans;
  std::uint32_t* members;
  std::uint32_t columns;
};

}  // namespace

PatternSet BlockRules::compile(const std::vector<SetMember>& members, const Limits& limits) {
  return {members, limits, regex::match_any_line_end};
}

BlockRules::BlockRules(const PatternSet& set, const std::vector<std::string>& replacements)
    : set_(set.program()) {
  std::vector<SetMember> members;
  for (std::uint32_t rule = 0; rule < set_.size(); ++rule) {
    if (!is_block_rule(set_[rule].syntax())) continue;
    rules_.push_back(rule);
    members.push_back({set_[rule].pattern(), set_[rule].flags(), set_[rule].syntax().dialect});
    context_ = std::max(context_, reach_behind(set_[rule].syntax()));
    if (context_ <= kLongestContext) continue;
    throw PatternError(
        "a rule that matches across lines may look behind by at most 10,000 characters: give its "
        "lookbehind a bound, or match that text and keep it by a group",
        0, rule);
  }
  if (empty()) return;
  operation_ = std::make_unique<SetOperation>(
      set_byte_spans_operation(set_redact_operation(set_, {Encoding::kBinary}, replacements, {})));
  const auto adapt = [this](Syntax& syntax) { adapt_to_joined_lines(syntax, context_); };
  blocks_ = std::make_unique<SetProgram>(members, set_.limits(), adapt);
  open_blocks_ = std::make_unique<SetProgram>(members, set_.limits(), [&](Syntax& syntax) {
    adapt(syntax);
    match_open_attempts(syntax);
  });
}

BlockRules::~BlockRules() = default;

std::vector<Hit> BlockRules::block_hits(const SetProgram& blocks, const SetOperation& operation,
                                        std::string_view text) const {
  if (text.size() > INT32_MAX) throw LimitError("a block is past the limit of 2 GiB");
  const std::int32_t offsets[] = {0, static_cast<std::int32_t>(text.size())};
  const Span whole[] = {{0, static_cast<std::uint32_t>(text.size())}};
  std::vector<Hit> hits;
  find_hits(blocks, operation, Column(offsets, text), whole, hits);
  for (Hit& hit : hits) hit.rule = rules_[hit.rule];
  return hits;
}

std::vector<Hit> BlockRules::live_attempts(std::string_view text) const {
  return block_hits(*open_blocks_, set_byte_spans_operation(regex::set_hits_operation()), text);
}

std::vector<Hit> BlockRules::hits_across_lines(std::string_view text) const {
  return block_hits(*blocks_, *operation_, text);
}

void BlockRules::add_hits_within(std::string_view text, std::span<const Span> lines,
                                 std::vector<Hit>& hits) const {
  std::string bytes;
  std::vector<std::int32_t> offsets{0};
  for (const Span line : lines) {
    bytes += text.substr(line.start, line.end - line.start);
    offsets.push_back(static_cast<std::int32_t>(bytes.size()));
  }
  find_hits(set_, *operation_, Column(offsets, bytes), lines, hits);
  // A block rule finds a hit that lies within one line in both ways.
  const auto key = [](const Hit& hit) {
    return std::tuple(hit.spans[0].start, hit.rule, ~hit.spans[0].end);
  };
  std::ranges::stable_sort(hits, {}, key);
  hits.erase(std::ranges::unique(hits, {}, key).begin(), hits.end());
}

std::vector<BlockRules::Edit> BlockRules::edits(std::string_view text, Span known,
                                                const std::vector<Hit>& hits) const {
  MergedHits merged(hits);
  const HitRows table{merged.spans.data(), merged.members.data(),
                      static_cast<std::uint32_t>(operation_->query.groups.size() + 1)};
  std::vector<Edit> edits(
      regex::HitMerger<HitRows>{table, operation_->whole_column}.merge(0, hits.size(), 0));
  for (std::uint32_t i = 0; i < edits.size(); ++i) {
    edits[i].stretch = {table.span(0, i).start, table.span(0, i).end};
    const auto& [texts, groups] = operation_->templates[merged.members[i]];
    for (std::size_t part = 0; part < texts.size(); ++part) {
      edits[i].replacement += texts[part];
      if (part == groups.size()) break;
      const regex::Span group = table.span(groups[part], i);
      if (group.start >= known.start && group.end <= known.end)
        edits[i].replacement += text.substr(group.start, group.end - group.start);
    }
  }
  return edits;
}

}  // namespace harrow
