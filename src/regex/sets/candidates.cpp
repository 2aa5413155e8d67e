// The batch is scanned as one text. An atom that crosses a row's end only makes one more candidate.
#include "regex/sets/candidates.hpp"

#include <algorithm>
#include <array>

namespace harrow::regex {
namespace {

/// So many stretches are scanned at once, since each lookup has to wait for the last.
constexpr std::uint32_t kStretches = 6;
constexpr std::uint32_t kBytesAtOnce = 12 << 10;

}  // namespace

Candidates::Candidates(const Selector& selector, std::uint32_t pattern_count)
    : selector_(selector),
      atom_stamps_(selector.atom_count),
      pattern_stamps_(pattern_count),
      rows_(pattern_count),
      positions_(selector.atom_count) {}

std::span<const Candidates::Hit> Candidates::scan(const std::uint8_t* text, std::uint32_t begin,
                                                  std::uint32_t end) {
  const Selector selector = selector_;
  const std::uint32_t length =
      (end - begin + kStretches - 1) / kStretches;  // the last reads padding
  Hit* const hits = hits_.resize(std::size_t{kStretches} * length);
  std::array<std::uint32_t, kStretches> states{};
  std::array<Hit*, kStretches> ends;
  for (std::uint32_t i = 0; i < kStretches; ++i) {
    const std::uint32_t first = begin + i * length;
    for (std::uint32_t at = first - std::min<std::uint32_t>(first, kLongestAtom); at < first;
         ++at) {
      states[i] = selector.next(states[i], text[at]);
    }
    ends[i] = hits + std::size_t{i} * length;
  }
  for (std::uint32_t at = begin; at < begin + length; ++at) {
    for (std::uint32_t i = 0; i < kStretches; ++i) {
      states[i] = selector.next(states[i], text[at + i * length]);
      *ends[i] = {at + i * length, states[i]};
      ends[i] += states[i] >= selector.first_hit ? 1 : 0;
    }
  }
  Hit* last = ends[0];
  for (std::uint32_t i = 1; i < kStretches; ++i) {
    for (const Hit* hit = hits + std::size_t{i} * length; hit != ends[i]; ++hit) *last++ = *hit;
  }
  while (last != hits && last[-1].position >= end) --last;
  return {hits, last};
}

void Candidates::add(std::uint32_t row, std::uint32_t pattern) {
  if (rows_[pattern].empty()) patterns_.push_back(pattern);
  rows_[pattern].push_back(row);
}

void Candidates::close_row(std::uint32_t row) {
  const auto has_atom = [&](std::uint32_t atom) { return atom_stamps_[atom] == stamp_; };
  for (const std::uint32_t atom : row_atoms_) {
    for (const std::uint32_t pattern : selector_.waiting_by_atom[atom]) {
      if (std::exchange(pattern_stamps_[pattern], stamp_) != stamp_ &&
          selector_.passes(pattern, has_atom))
        add(row, pattern);
    }
  }
  row_atoms_.clear();
  ++stamp_;
}

void Candidates::find(const columns::Batch& batch, bool keeps_positions) {
  for (const std::uint32_t pattern : patterns_) rows_[pattern].clear();
  patterns_.clear();
  for (const std::uint32_t atom : found_atoms_) positions_[atom].clear();
  found_atoms_.clear();
  std::uint32_t row = 0;
  for (std::uint32_t begin = 0; begin < batch.bytes() && selector_.atom_count > 0;
       begin += kBytesAtOnce) {
    for (const Hit hit : scan(batch.text, begin, std::min(begin + kBytesAtOnce, batch.bytes()))) {
      if (hit.position >= batch.offsets[row + 1]) {
        close_row(row);
        while (hit.position >= batch.offsets[row + 1]) ++row;
      }
      for (const std::uint32_t atom : selector_.atoms_at(hit.state)) {
        if (std::exchange(atom_stamps_[atom], stamp_) != stamp_) row_atoms_.push_back(atom);
        if (!keeps_positions) continue;
        if (positions_[atom].empty()) found_atoms_.push_back(atom);
        positions_[atom].push_back(hit.position);
      }
    }
  }
  close_row(row);
  for (const std::uint32_t pattern :
       std::span(selector_.unconditional, selector_.unconditional_count)) {
    for (row = 0; row < batch.rows; ++row) {
      if (batch.is_valid(row)) add(row, pattern);
    }
  }
  std::ranges::sort(patterns_);
}

}  // namespace harrow::regex
