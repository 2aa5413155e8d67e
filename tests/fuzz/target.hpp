// What the fuzz targets share. Each defines `fuzz_one`; docs/limits.md says how they are run.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include "base/printable.hpp"
#include "harrow/regex/error.hpp"
#include "harrow/regex/flags.hpp"
#include "harrow/regex/limits.hpp"

namespace harrow::fuzz {

inline constexpr char kSeparator = '\x1F';

/// Low, so that an input past a limit is refused in a moment.
inline constexpr Limits kLimits{.compiled_bytes = 256 << 10, .steps_per_row = 5000};

/// Some bytes of options, then pieces of text with `kSeparator` between them.
class Input {
 public:
  explicit Input(std::string_view bytes) : rest_(bytes) {}

  /// Counted from '0', so that a file can spell its options in digits. Zero after the end.
  std::uint8_t option() {
    if (rest_.empty()) return 0;
    const auto value = static_cast<std::uint8_t>(rest_[0] - '0');
    rest_.remove_prefix(1);
    return value;
  }

  /// An option's bits, lowest first, as I, M, S, A, EXT_NEWLINE, X and U.
  Flags flags() {
    constexpr Flags kByBit[] = {kIgnoreCase, kMultiline, kDotAll, kAscii,
                                kExtNewline, kVerbose,   kUnicode};
    const std::uint8_t bits = option();
    Flags chosen = 0;
    for (std::size_t i = 0; i < std::size(kByBit); ++i) chosen |= (bits >> i & 1) * kByBit[i];
    return chosen;
  }

  std::string_view piece(char separator = kSeparator) {
    const std::string_view text = rest_.substr(0, rest_.find(separator));
    rest_.remove_prefix(std::min(text.size() + 1, rest_.size()));
    return text;
  }

  /// All that are left, and at least one.
  std::vector<std::string> pieces(char separator = kSeparator) {
    std::vector<std::string> all{std::string(piece(separator))};
    while (!rest_.empty()) all.emplace_back(piece(separator));
    return all;
  }

  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

/// Aborts on a fault.
void fuzz_one(Input input);

inline void require(bool holds, std::string_view claim) {
  if (holds) return;
  std::cerr << "This does not hold: " << printable(claim) << '\n';
  std::abort();
}

inline void require_equal(std::string_view got, std::string_view wanted, std::string_view what) {
  if (got == wanted) return;
  std::cerr << printable(what) << "\n  gives " << printable(got) << "\n  not   "
            << printable(wanted) << '\n';
  std::abort();
}

/// Text for a terminal has no control character of the input's, and no invalid byte.
inline void require_printable(std::string_view text) {
  for (const std::string& line : Input(text).pieces('\n')) {
    require_equal(line, printable(line), "a line for the terminal has raw bytes, and");
  }
}

/// Whether the call ends without a `harrow::Error`. Any other exception is a fault.
bool is_accepted(const auto& call) {
  try {
    call();
    return true;
  } catch (const Error& error) {
    require(*error.what() != '\0', "an error has a message");
    require_printable(error.what());
    return false;
  }
}

}  // namespace harrow::fuzz
