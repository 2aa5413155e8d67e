#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "harrow/regex/pattern.hpp"

namespace harrow {

/// Finds where a pattern may match in text that is not yet cut into rows, by the literals of which
/// every match has one. It is for one thread.
class Prefilter {
 public:
  /// So many bytes after a text must be readable.
  static constexpr std::size_t kPaddingBytes = 256;

  explicit Prefilter(const Pattern& pattern);
  Prefilter(const Prefilter&) = delete;
  Prefilter& operator=(const Prefilter&) = delete;
  ~Prefilter();

  /// Lists positions in order. Any part of the text that has a match as a row has one of them.
  /// Returns false, with a list that means nothing, if the pattern has no such literals or matching
  /// all the rows would be faster. The text is under 2 GiB.
  bool find(std::string_view text, std::vector<std::uint32_t>& positions);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace harrow
