#pragma once

#include <span>
#include <vector>

#include "columns/batch.hpp"
#include "regex/sets/selector.hpp"

namespace harrow::regex {

/// The (row, pattern) pairs of a batch that are worth trying.
class Candidates {
 public:
  Candidates(const Selector& selector, std::uint32_t pattern_count);

  void find(const columns::Batch& batch, bool keeps_positions);
  /// Those with any row, in order.
  std::span<const std::uint32_t> patterns() const { return patterns_; }
  /// In order.
  std::span<const std::uint32_t> rows_of(std::uint32_t pattern) const { return rows_[pattern]; }
  /// Where an atom's last byte is in the batch, in order, if that was kept.
  std::span<const std::uint32_t> positions_of(std::uint32_t atom) const { return positions_[atom]; }

 private:
  struct Hit {
    std::uint32_t position;  // of the atom's last byte
    std::uint32_t state;
  };

  std::span<const Hit> scan(const std::uint8_t* text, std::uint32_t begin, std::uint32_t end);
  void close_row(std::uint32_t row);
  void add(std::uint32_t row, std::uint32_t pattern);

  Selector selector_;
  Buffer<Hit> hits_;
  std::uint64_t stamp_ = 1;  // of the current row
  std::vector<std::uint64_t> atom_stamps_;
  std::vector<std::uint64_t> pattern_stamps_;
  std::vector<std::uint32_t> row_atoms_;
  std::vector<std::uint32_t> patterns_;
  std::vector<std::vector<std::uint32_t>> rows_;       // by pattern
  std::vector<std::vector<std::uint32_t>> positions_;  // by atom
  std::vector<std::uint32_t> found_atoms_;
};

}  // namespace harrow::regex
