#include "regex/analysis/byte_frequency.hpp"

#include <array>
#include <string_view>

namespace harrow::regex {
namespace {

constexpr std::array<double, 256> estimate_frequencies() {
  std::array<double, 256> shares{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    // A pattern that names a script is run on text in that script, which few lead bytes cover.
    shares[byte] = byte >= 0xC0 ? 0.2 : (byte >= 0x80 ? 0.012 : (byte < 0x20 ? 0.001 : 0.0015));
  }
  double share = 0.08;
  for (const char letter : std::string_view("etaoinsrlhcdmupfgwbyvkxzjq")) {
    shares[letter] = share;
    shares[letter - 'a' + 'A'] = 0.001 + share / 25;
    share *= 0.86;
  }
  for (const char digit : std::string_view("3456789")) shares[digit] = 0.01;
  for (const char common : std::string_view("012./")) shares[common] = 0.02;
  for (const char mark : std::string_view(",-:\"_();=\t")) shares[mark] = 0.007;
  shares[' '] = 0.13;
  return shares;
}

constexpr std::array<double, 256> kFrequencies = estimate_frequencies();

}  // namespace

double byte_frequency(std::uint8_t byte) { return kFrequencies[byte]; }

}  // namespace harrow::regex
