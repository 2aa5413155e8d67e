// A document has an atom of nearly every member somewhere, so knowing the row rules out little. But
// the scan has also found where the atoms are, and a match must have one inside it. So it starts
// shortly before one: within the pattern's width, or after the last cut. The backtracker tries
// those starts in place. Members without a rare atom share one list of the batch's runs of digits
// in the same way.
#include "regex/sets/hit_verifier.hpp"

#include <algorithm>

#include "regex/analysis/digit_runs.hpp"
#include "regex/engines/backtrack/subroutines.hpp"
#include "regex/meta/row_tally.hpp"
#include "regex/meta/settings.hpp"

namespace harrow::regex {
namespace {

// In bytes that a member's own matchers read in the same time.
constexpr std::int64_t kCostOfHit = 256;
constexpr std::int64_t kCostOfStart = 16;
constexpr std::int64_t kCostOfPlanning = 4096;
constexpr std::uint32_t kFarthestStart = 256;
constexpr std::size_t kLargestBatch = std::size_t{16} << 20;

bool needs_text_outside(const Node& node) {
  return (node.kind == Node::Kind::kLookaround && !node.look.is_negated) ||
         std::ranges::any_of(node.children, needs_text_outside);
}

/// The earliest start of a match that has the byte at `at`, or nothing if that may be far.
std::optional<std::uint32_t> earliest_start(const Plan& plan, const PlainText& text,
                                            std::uint32_t at) {
  constexpr std::uint32_t kNarrow = 24;
  const std::uint32_t width = plan.root().max_width;
  if (width > kNarrow && plan.cuts()) {
    const std::uint32_t limit = at - std::min(at, kFarthestStart);
    const std::uint32_t cut = plan.cuts()->previous_cut(text.bytes, at, limit);
    if (cut > limit || limit == 0) return cut;
  }
  if (width > kFarthestStart) return std::nullopt;
  while (!is_boundary(text, at)) --at;
  for (std::uint32_t passed = 1; passed < width && at > 0; ++passed)
    at -= character_before(text, at).length;
  return at;
}

/// Whether one of eight bytes is an ASCII digit, or beyond ASCII.
bool may_have_digit(std::uint64_t bytes) {
  constexpr std::uint64_t kEach = 0x0101010101010101;
  const std::uint64_t values = bytes ^ '0' * kEach;
  return ((((values - 10 * kEach) & ~values) | bytes) & 0x80 * kEach) != 0;
}

/// Only its slots are set, as the members share one scratch.
Machine widest_machine(const SetProgram& set) {
  Machine widest{.slot_count = 2};
  for (std::uint32_t member = 0; member < set.size(); ++member)
    widest.slot_count = std::max(widest.slot_count, 2 * (set.group_count(member) + 1));
  return widest;
}

}  // namespace

HitVerifier::Member::Member(const Program& program, Form form)
    : plan(program.plan(form)),
      has_atoms_inside(plan.root().height <= kTallestOptimisedTree &&
                       !needs_text_outside(plan.root())),
      digit_run(required_digit_run(plan.root(), plan.syntax().classes)) {}

bool HitVerifier::suits(const columns::Batch& batch) {
  return batch.bytes() > least_document_bytes() * batch.rows && batch.bytes() <= kLargestBatch &&
         preferred_matcher().value_or(MatcherId::kBacktracker) == MatcherId::kBacktracker;
}

HitVerifier::HitVerifier(const SetProgram& set, const SelectorTables& selector,
                         const Candidates& candidates, Form form)
    : set_(set),
      selector_(selector),
      candidates_(candidates),
      form_(form),
      members_(set.size()),
      scratch_(widest_machine(set)) {}

void HitVerifier::begin_batch(const columns::Batch& batch) {
  batch_ = batch;
  has_digit_runs_ = false;
}

const std::vector<HitVerifier::DigitRun>& HitVerifier::digit_runs() {
  if (std::exchange(has_digit_runs_, true)) return digit_runs_;
  digit_runs_.clear();
  const CharClass& digits = digit_class();
  for (std::uint32_t row = 0; row < batch_.rows; ++row) {
    const std::uint8_t* end = batch_.text + batch_.offsets[row + 1];
    bool is_in_run = false;
    for (std::uint32_t at = batch_.offsets[row]; at < batch_.offsets[row + 1];) {
      if (!may_have_digit(load_unaligned<std::uint64_t>(batch_.text + at))) {
        at += sizeof(std::uint64_t);
        is_in_run = false;
        continue;
      }
      const Character next = decode(batch_.text + at, end);
      const bool was_in_run = std::exchange(is_in_run, digits.contains(next.point));
      if (is_in_run) {
        if (!was_in_run) digit_runs_.push_back({{at, at}, 0});
        digit_runs_.back().bytes.last = at;
        ++digit_runs_.back().digits;
      }
      at += next.length;
    }
  }
  return digit_runs_;
}

/// Of its atoms or of its digits, whichever are fewer. Returns false if they are more than `most`.
bool HitVerifier::list_hits(std::uint32_t index, const Member& member, std::size_t most) {
  const NumberLists::List atoms = selector_.atoms_of(index);
  std::size_t atom_hits = member.has_atoms_inside && atoms.first != atoms.last ? 0 : most + 1;
  for (const std::uint32_t atom : atoms) atom_hits += candidates_.positions_of(atom).size();
  hits_.clear();
  if (member.digit_run > 0 && atom_hits * kCostOfHit * 4 > batch_.bytes()) {
    for (const DigitRun& run : digit_runs()) {
      if (run.digits >= member.digit_run) hits_.push_back(run.bytes);
    }
    if (hits_.size() < atom_hits) return hits_.size() <= most;
    hits_.clear();
  }
  if (atom_hits > most) return false;
  for (const std::uint32_t atom : atoms) {
    for (const std::uint32_t at : candidates_.positions_of(atom)) hits_.push_back({at, at});
  }
  if (atoms.last - atoms.first > 1) std::ranges::sort(hits_, {}, &Hit::first);
  return true;
}

bool HitVerifier::list_starts(const Member& member, std::span<const std::uint32_t> rows,
                              std::int64_t budget) {
  starts_.clear();
  for (const Hit hit : hits_) {
    while (!rows.empty() && batch_.offsets[rows[0] + 1] <= hit.first) rows = rows.subspan(1);
    if (rows.empty()) break;
    const std::uint32_t begin = batch_.offsets[rows[0]];
    if (hit.first < begin) continue;
    const PlainText text{batch_.text + begin, batch_.offsets[rows[0] + 1] - begin};
    const std::optional<std::uint32_t> first = earliest_start(member.plan, text, hit.first - begin);
    if (!first) return false;
    starts_.push_back({rows[0], *first, hit.last - begin});
    budget -= kCostOfHit + kCostOfStart * (hit.last - begin - *first);
    if (budget < 0) return false;
  }
  return true;
}

void HitVerifier::search(std::uint32_t index, const Machine& machine, const Found& found) {
  Search search(machine, scratch_);
  for (auto next = starts_.begin(); next != starts_.end();) {
    const std::uint32_t row = next->row;
    const PlainText text{batch_.text + batch_.offsets[row],
                         batch_.offsets[row + 1] - batch_.offsets[row]};
    search.begin_row(text);
    for (std::uint32_t at = 0; next != starts_.end() && next->row == row; ++next) {
      for (at = std::max(at, next->first); at <= next->last;) {
        const std::uint32_t end = search.match_at(at, 0);
        if (search.error() != MatchError::kNone) throw RowError(search.error(), row, index);
        if (end == kUnset) {
          at += character_at(text, at).length;
        } else {
          at = found(row, {at, end}, search) ? end : kUnset;
        }
      }
    }
  }
}

bool HitVerifier::verify(std::uint32_t index, std::span<const std::uint32_t> rows,
                         const Found& found) {
  if (!members_[index]) members_[index] = std::make_unique<Member>(set_[index], form_);
  Member& member = *members_[index];
  if (member.plan.facts().nullable || member.plan.facts().has_long_count) return false;
  std::int64_t budget = kCostOfPlanning;
  for (const std::uint32_t row : rows) budget += batch_.offsets[row + 1] - batch_.offsets[row];
  if (!list_hits(index, member, budget / kCostOfHit) || !list_starts(member, rows, budget))
    return false;
  RowTally::of_process().add(MatcherId::kBacktracker, rows.size());
  if (starts_.empty()) return true;
  if (!member.machine) member.machine = member.plan.machine(kInPlace);
  search(index, *member.machine, found);
  return true;
}

}  // namespace harrow::regex
