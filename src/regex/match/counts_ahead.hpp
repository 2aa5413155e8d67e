#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "columns/buffer.hpp"
#include "regex/match/count_set.hpp"
#include "regex/plan/plan.hpp"

namespace harrow::regex {

/// A cursor that goes forwards through a row. For each state of a `CounterPlan`, it tells after how
/// many more iterations of the running counter a match may follow. Outside a counter that is zero.
class CountsAhead {
 public:
  explicit CountsAhead(const Plan& plan);
  CountsAhead(const CountsAhead&) = delete;
  CountsAhead& operator=(const CountsAhead&) = delete;
  ~CountsAhead();

  /// Stands at the row's start. Returns false if the row needs too much memory.
  bool open(PlainText text);

  std::uint32_t position() const { return positions_[line_]; }
  const CountSet& operator[](Address state) const { return sets_[line_ * width_ + state]; }

  /// Passes one character.
  void advance() {
    if (--line_ == 0 && block_ > 0) fill(block_ - 1);
  }
  /// From now on, no match ends at this position.
  void forbid_match_here();

 private:
  class LookFinder;

  void fill(std::size_t block);
  void compute(std::size_t line, char32_t next_character, bool may_match);

  const std::vector<CounterState>& states_;
  std::size_t width_;
  Classes classes_;
  std::vector<std::unique_ptr<LookFinder>> looks_;
  PlainText text_{};

  // A line is the sets of one position. Blocks, and the lines in each, count from the row's end.
  std::size_t block_characters_ = 0;
  std::size_t block_ = 0;
  std::size_t line_ = 0;
  columns::Buffer<CountSet> sets_;
  columns::Buffer<std::uint32_t> positions_;
  // Line 0 of each block, which is also the last line of the block before it.
  columns::Buffer<CountSet> kept_sets_;
  columns::Buffer<std::uint32_t> kept_positions_;
};

}  // namespace harrow::regex
