// Random bytes are seldom a pattern, and seldom match one. This mutator changes patterns by whole
// constructs, keeps only those that parse, and draws rows from the parsed tree.
#include <random>

#include "agreement.hpp"
#include "regex/syntax/parse.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

namespace harrow::fuzz {
namespace {

using regex::Node;

constexpr std::size_t kLongestPattern = 80;
constexpr std::size_t kLongestRow = 300;
constexpr std::size_t kMostRows = 12;
constexpr std::size_t kMostPatterns = 6;

constexpr std::string_view kAtoms[] = {
    "a",    "b",     "ab",   "abc",   "needle", "k",      "é",      "中",        "😀",  " ",
    ",",    "\\n",   "\\r",  ".",     "\\w",    "\\W",    "\\d",    "\\s",       "\\S", "[ab]",
    "[^a]", "[^, ]", "[^é]", "[a-z]", "[à-я]",  "\\pL",   "\\b",    "\\B",       "^",   "$",
    "\\A",  "\\Z",   "|",    "\\1",   "(?i)",   "(?s:.)", "(a|ab)", "(?(1)a|b)", ".*",  "\\w+"};
constexpr std::string_view kRepeats[] = {"*",      "+",    "?",      "*?",  "+?",   "??",
                                         "*+",     "++",   "?+",     "{2}", "{,3}", "{2,}",
                                         "{1,4}?", "{17}", "{3,70}", "{65}"};
constexpr std::string_view kOpenings[] = {"(",   "(",   "(",    "(?:",  "(?:", "(?>",
                                          "(?=", "(?!", "(?<=", "(?<!", "(?i:"};
constexpr std::string_view kNoise[] = {"a",
                                       "b",
                                       "A",
                                       "1",
                                       " ",
                                       ",",
                                       "\n",
                                       "\r\n",
                                       "é",
                                       "ſ",
                                       "K",
                                       "中",
                                       "😀",
                                       "\u2028",
                                       "\xC2\x85",
                                       "\xFF",
                                       "\x80",
                                       "\xC3",
                                       "\xE4\xB8",
                                       "\xF0\x9F\x98",
                                       "\xED\xA0\x80",
                                       "\xC0\xAF"};

class Mutator {
 public:
  Mutator(std::string_view bytes, unsigned seed)
      : options_(bytes.substr(0, AgreementCase::kOptionBytes)), case_(Input(bytes)), random_(seed) {
    options_.resize(AgreementCase::kOptionBytes, '0');
  }

  std::string mutated() && {
    const std::size_t kind = below(10);
    if (kind < 4) {
      change_patterns();
    } else if (kind < 8) {
      change_rows();
    }
    if (kind >= 8 || below(4) == 0) change_option();
    std::string bytes = options_;
    for (const std::string& pattern : case_.patterns)
      bytes += pattern + AgreementCase::kBetweenPatterns;
    bytes.back() = kSeparator;
    for (const std::string& row : case_.rows) bytes += row + kSeparator;
    return bytes;
  }

 private:
  std::size_t below(std::size_t end) { return random_() % end; }
  auto& pick(auto& items) { return items[below(std::size(items))]; }

  void change_option() {
    const std::size_t which = below(options_.size());
    options_[which] = static_cast<char>('0' + below(which == 0 ? 32 : 256));
  }

  void change_bytes(std::string& text, std::size_t longest) {
    const std::size_t size = std::min(text.size(), longest);
    text.resize(longest);
    text.resize(LLVMFuzzerMutate(text.data(), size, longest));
  }

  std::string changed_pattern(std::string text) {
    const std::size_t at = below(text.size() + 1);
    const std::size_t length = below(std::min<std::size_t>(text.size() - at, 12) + 1);
    switch (below(8)) {
      case 0:
      case 1: return text.insert(at, pick(kAtoms));
      case 2: return text.insert(at, pick(kRepeats));
      case 3: return text.insert(at, std::string(pick(kAtoms)).append(pick(kRepeats)));
      case 4: return text.insert(at + length, ")").insert(at, pick(kOpenings));
      case 5: return text.erase(at, length);
      case 6: return text.insert(at, text.substr(below(text.size() + 1), length));
      default: change_bytes(text, kLongestPattern); return text;
    }
  }

  void change_patterns() {
    std::vector<std::string>& all = case_.patterns;
    if (all.size() > 1 && below(8) == 0) all.erase(all.begin() + below(all.size()));
    if (all.size() < kMostPatterns && below(40) == 0) all.emplace_back(pick(kAtoms));
    std::string& pattern = pick(all);
    for (int attempt = 0; attempt < 8; ++attempt) {
      const std::string changed = changed_pattern(pattern);
      if (changed.size() > kLongestPattern || !parses(changed)) continue;
      pattern = changed;
      if (below(2) == 0) case_.rows.resize(std::min(case_.rows.size(), below(4)));
      for (std::size_t i = below(2); i < 2; ++i) add_row(sample());
      return;
    }
  }

  void change_rows() {
    std::string& row = pick(case_.rows);
    const std::size_t at = below(row.size() + 1);
    switch (below(6)) {
      case 0: change_bytes(row, kLongestRow); break;
      case 1: row.insert(at, pick(kNoise)); break;
      case 2: row.erase(at, 1 + below(4)); break;
      case 3:
        if (parses(pick(case_.patterns))) row.insert(at, sample());
        break;
      case 4: row.insert(at, repeated(row.substr(at, 1 + below(4)))); break;
      default: row.insert(0, repeated(std::string(pick(kNoise))));
    }
    if (row.size() > kLongestRow) row.resize(kLongestRow);
    if (below(8) == 0) add_row(below(4) == 0 ? "" : row.substr(below(row.size() + 1)));
  }

  /// To about the length of a block, so that what follows lies across its edge.
  std::string repeated(const std::string& piece) {
    std::string text;
    for (const std::size_t length = 50 + below(20); !piece.empty() && text.size() < length;) {
      text += piece;
    }
    return text;
  }

  void add_row(std::string row) {
    if (case_.rows.size() < kMostRows) case_.rows.emplace_back();
    (below(2) == 0 || case_.rows.back().empty() ? case_.rows.back() : pick(case_.rows)) =
        std::move(row);
  }

  bool parses(const std::string& pattern) {
    return is_accepted(
        [&] { syntax_ = regex::parse(pattern, case_.flags, kLimits.compiled_bytes); });
  }

  /// Text that the last pattern to parse is likely to match.
  std::string sample() {
    std::string text(below(3) == 0 ? pick(kNoise) : "");
    append_sample(syntax_.root, text);
    return text.append(below(3) == 0 ? pick(kNoise) : "");
  }

  void append_sample(const Node& node, std::string& text) {
    if (text.size() > kLongestRow) return;
    switch (node.kind) {
      case Node::Kind::kClass: return append_member(syntax_.classes[node.index].set(), text);
      case Node::Kind::kAlternation:
      case Node::Kind::kConditional: return append_sample(pick(node.children), text);
      case Node::Kind::kRepeat: {
        const std::size_t count = node.min + below(below(16) == 0 ? 80 : 4);
        for (std::size_t i = 0; i < std::min<std::size_t>(count, node.max); ++i) {
          append_sample(node.body(), text);
        }
        return;
      }
      case Node::Kind::kLookaround:
        if (below(2) == 0) return;
        [[fallthrough]];
      default:
        for (const Node& child : node.children) append_sample(child, text);
    }
  }

  void append_member(const regex::CharSet& set, std::string& text) {
    if (set.empty()) return;
    const auto ranges = set.ranges();
    const regex::CharRange range =
        ranges[below(std::min(ranges.size(), below(4) == 0 ? ranges.size() : 4))];
    const char32_t near =
        range.first + below(std::min<std::size_t>(range.last - range.first + 1, 128));
    const char32_t point = below(8) == 0 ? range.last : near;
    if (point == kInvalidByte) {
      text += '\xFF';
    } else if (point != kSeparator) {
      append_utf8(text, point);
    }
  }

  std::string options_;
  AgreementCase case_;
  std::minstd_rand random_;
  regex::Syntax syntax_;
};

}  // namespace
}  // namespace harrow::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  return harrow::fuzz::Mutator({data, size}, seed).mutated().copy(data, max_size);
}
