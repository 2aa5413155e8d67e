#include "regex/engines/words/word_list.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "regex/analysis/required_literals.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kLargestClass = 128;
constexpr std::size_t kMostCasesOfLetter = 4;
constexpr std::uint32_t kLongestWord = 256;
/// Classes and optional parts multiply the words, and other engines take those as they are.
constexpr std::size_t kMostLinksPerNode = 8;

/// Members of a class that one test for each byte can stand for.
struct Spelling {
  Literal bytes;
  std::size_t count = 0;  // of those without an odd spelling
  bool has_odd = false;

  void add(char32_t point) {
    const std::uint8_t letter = letter_of_odd_spelling(point);
    std::string own;
    append_utf8(own, letter != 0 ? letter : point);
    const bool is_first = bytes.empty();
    for (std::size_t i = 0; i < own.size(); ++i) {
      const auto byte = static_cast<std::uint8_t>(own[i]);
      if (is_first) bytes.push_back({0xFF, byte});
      bytes[i].mask &= ~(bytes[i].value ^ byte);
      bytes[i].value &= bytes[i].mask;
    }
    count += letter == 0 ? 1 : 0;
    has_odd |= letter != 0;
  }
  bool is_exact() const {
    int free_bits = 0;
    for (const ByteTest test : bytes) free_bits += 8 - std::popcount(test.mask);
    return count == std::size_t{1} << free_bits;
  }
};

/// The cases of a letter share one. It is empty if the class cannot be spelled.
std::vector<Spelling> spell(const CharSet& set) {
  if (set.size() > kLargestClass || set.contains(kInvalidByte)) return {};
  std::map<char32_t, Spelling> by_letter;
  for (const CharRange range : set.ranges()) {
    for (char32_t point = range.first; point <= range.last; ++point) {
      if (is_surrogate(point)) return {};
      char32_t letter = point < 0x80 ? fold_byte(point) : letter_of_odd_spelling(point);
      if (point >= 0x80 && letter == 0)
        letter = set.size() <= kMostCasesOfLetter ? kInvalidByte + encoded_length(point) : point;
      by_letter[letter].add(point);
    }
  }
  std::vector<Spelling> spellings;
  spellings.reserve(by_letter.size());
  for (auto& entry : by_letter) spellings.push_back(std::move(entry.second));
  return spellings;
}

/// Follows every path of a tree in the order of preference. Paths share their beginnings.
class WordWriter {
 public:
  WordWriter(const Node& root, const Syntax& syntax)
      : syntax_(syntax),
        spellings_(syntax.classes.size()),
        most_links_(kMostLinksPerNode * root.expanded_size) {
    follow(root, {}, paths_);
  }

  bool has_failed() const { return has_failed_; }

  void write(WordList& list, std::uint32_t owner) const {
    const Path* last = nullptr;
    for (const Path& path : paths_) {
      if (last == nullptr || !is_same(last->front, path.front) || !is_same(last->back, path.back))
        list.contexts.push_back({edge_of(path.front), edge_of(path.back), owner});
      last = &path;
      Word& word = list.words.emplace_back(path.word);
      word.rank = list.context_by_rank.size();
      word.first_class = list.classes.size();
      list.context_by_rank.push_back(list.contexts.size() - 1);
      list.classes.resize(list.classes.size() + word.class_count);
      auto place = list.classes.rbegin();
      for (std::uint32_t link = path.link; link != 0; link = links_[link].before)
        *place++ = links_[link].set;
    }
    list.has_odd_spellings |= has_odd_spellings_;
  }

 private:
  struct Link {
    std::uint32_t before;
    const CharClass* set;
  };
  struct Path {
    Word word;
    std::uint32_t link = 0;
    const Node* front = nullptr;
    const Node* back = nullptr;
  };

  static bool is_same(const Node* a, const Node* b) {
    return a == b || (a != nullptr && b != nullptr && *a == *b);
  }

  WordEdge edge_of(const Node* node) const {
    if (node == nullptr) return {};
    const bool is_peek = node->kind == Node::Kind::kPeek;
    return {&syntax_.semantics, is_peek ? &syntax_.classes[node->index] : nullptr, node->assertion,
            node->look};
  }

  void follow_class(ClassId id, const Path& path, std::vector<Path>& ends) {
    std::vector<Spelling>& spellings = spellings_[id];
    if (spellings.empty()) spellings = spell(syntax_.classes[id].set());
    has_failed_ |= spellings.empty() || path.back != nullptr || links_.size() > most_links_;
    for (const Spelling& spelling : spellings) {
      Path& longer = ends.emplace_back(path);
      longer.link = links_.size();
      links_.push_back({path.link, &syntax_.classes[id]});
      Word& word = longer.word;
      ++word.class_count;
      word.is_all_head &=
          spelling.is_exact() && word.head_bytes + spelling.bytes.size() <= Word::kHeadBytes;
      has_odd_spellings_ |= spelling.has_odd;
      for (const ByteTest test : spelling.bytes) {
        if (word.head_bytes == Word::kHeadBytes) break;
        word.mask |= std::uint64_t{test.mask} << 8 * word.head_bytes;
        word.value |= std::uint64_t{test.value} << 8 * word.head_bytes++;
      }
    }
  }

  void follow_sequence(const Node& node, const Path& path, std::vector<Path>& ends) {
    std::vector<Path> paths{path};
    std::vector<Path> longer;
    for (const Node& child : node.children) {
      for (const Path& own : paths) follow(child, own, longer);
      paths.swap(longer);
      longer.clear();
    }
    ends.insert(ends.end(), paths.begin(), paths.end());
  }

  /// Appends the ways on through the node.
  void follow(const Node& node, Path path, std::vector<Path>& ends) {
    using enum Node::Kind;
    has_failed_ |= ends.size() > most_links_;
    if (has_failed_) return;
    switch (node.kind) {
      case kClass: return follow_class(node.index, path, ends);
      case kSequence: return follow_sequence(node, path, ends);
      case kGroup:
      case kAlternation:
        for (const Node& child : node.children) follow(child, path, ends);
        return;
      case kAssertion:
      case kPeek:
        has_failed_ |= std::exchange(path.link == 0 ? path.front : path.back, &node) != nullptr;
        return ends.push_back(path);
      case kRepeat:
        if (node.min > 0 || node.max != 1 || node.body().nullable()) break;
        if (node.greed == Greed::kLazy) ends.push_back(path);
        follow(node.body(), path, ends);
        if (node.greed == Greed::kGreedy) ends.push_back(path);
        return;
      default: break;
    }
    has_failed_ = true;
  }

  const Syntax& syntax_;
  std::vector<std::vector<Spelling>> spellings_;  // by class
  std::size_t most_links_;
  std::vector<Link> links_{{}};
  std::vector<Path> paths_;
  bool has_odd_spellings_ = false;
  bool has_failed_ = false;
};

}  // namespace

bool WordList::add(const Node& root, const Syntax& syntax, std::uint32_t owner) {
  if (root.nullable() || root.max_width > kLongestWord || root.height > kTallestOptimisedTree)
    return false;
  const WordWriter writer(root, syntax);
  if (!writer.has_failed()) writer.write(*this, owner);
  return !writer.has_failed();
}

bool is_whole_match(const Node& root, std::uint32_t group) {
  if (root.kind == Node::Kind::kGroup)
    return root.index == group || is_whole_match(root.body(), group);
  const auto consumes = [](const Node& child) { return child.max_width > 0; };
  return root.kind == Node::Kind::kSequence &&
         std::ranges::count_if(root.children, consumes) == 1 &&
         is_whole_match(*std::ranges::find_if(root.children, consumes), group);
}

}  // namespace harrow::regex
