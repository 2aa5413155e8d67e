// Teddy tells apart a few dozen literals, and an automaton for thousands outgrows the cache and
// waits for each lookup. Here the four bytes at every position are hashed into a filter, which fits
// the cache, and no position waits for the last. The few that pass are compared with the words of
// their bucket, eight bytes at once. Words of under four bytes have a tier of their own, so that
// the others keep a long key.
#include "regex/engines/words/word_table.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>
#include <utility>

namespace harrow::regex {
namespace {

constexpr std::uint32_t kKeyBytes = 4;
constexpr std::uint64_t kHighBitsOfHead = 0x8080808080808080;

bool is_boundary_assertion(const WordEdge& edge) {
  return edge.semantics != nullptr && edge.peeked == nullptr &&
         (edge.assertion == Assertion::kWordBoundary ||
          edge.assertion == Assertion::kAsciiWordBoundary);
}

/// 1 for a word's character, 0 for another, and 2 beyond ASCII.
constexpr auto kByteKinds = [] {
  std::array<std::uint8_t, 256> kinds{};
  for (unsigned byte = 0; byte < 256; ++byte)
    kinds[byte] = byte >= 0x80                                               ? 2
                  : (describe_ascii(byte, Newlines::kLineFeed) & kWord) != 0 ? 1
                                                                             : 0;
  return kinds;
}();

bool holds(const WordEdge& edge, const PlainText& row, std::uint32_t at) {
  if (edge.semantics == nullptr) return true;
  if (edge.peeked != nullptr) {
    if (at == (edge.look.is_behind ? 0 : row.size)) return edge.look.is_negated;
    const Character seen = edge.look.is_behind ? character_before(row, at) : character_at(row, at);
    return edge.peeked->contains(seen.point) != edge.look.is_negated;
  }
  if (is_boundary_assertion(edge) && at > 0 && at < row.size && (row[at - 1] | row[at]) < 0x80)
    return kByteKinds[row[at - 1]] != kByteKinds[row[at]];
  return holds_at(edge.assertion, edge.semantics->newlines, edge.semantics->word, row.bytes,
                  row.bytes + at, row.bytes + row.size);
}

/// The bytes from `at` on, with odd spellings as ASCII letters.
std::uint64_t plain_head(const PlainText& row, std::uint32_t at) {
  std::uint64_t head = 0;
  for (std::uint32_t byte = 0; byte < Word::kHeadBytes && at < row.size; ++byte) {
    const Character next = character_at(row, at);
    const std::uint8_t letter = letter_of_odd_spelling(next.point);
    head |= std::uint64_t{letter != 0 ? letter : row[at]} << 8 * byte;
    at += letter != 0 ? next.length : 1;
  }
  return head;
}

bool has_odd_spelling(const PlainText& row, Span stretch) {
  for (std::uint32_t at = stretch.start; at < std::min(stretch.end, row.size); ++at) {
    if ((load_unaligned<std::uint64_t>(row.bytes + at) & kHighBitsOfHead) == 0) {
      at += Word::kHeadBytes - 1;
    } else if ((row[at] == 0xC4 || row[at] == 0xC5 || row[at] == 0xE2) &&
               letter_of_odd_spelling(character_at(row, at).point) != 0) {
      return true;
    }
  }
  return false;
}

}  // namespace

WordTable::Tier::Tier(const std::vector<Word>& own) : words(own.size()) {
  constexpr std::size_t kFilterEntriesPerWord = 32;
  const std::size_t buckets = 2 * std::bit_ceil(own.size());
  bucket_mask = buckets - 1;
  bucket_starts.resize(buckets + 1);
  filter.resize(std::clamp<std::size_t>(kFilterEntriesPerWord * buckets, 16 << 10, 256 << 10));
  for (const Word& word : own) key_mask &= word.mask;
  for (const Word& word : own) {
    filter[hash(word.value) & (filter.size() - 1)] = 1;
    ++bucket_starts[hash(word.value) & bucket_mask];
  }
  std::inclusive_scan(bucket_starts.begin(), bucket_starts.end(), bucket_starts.begin());
  for (const Word& word : own | std::views::reverse)
    words[--bucket_starts[hash(word.value) & bucket_mask]] = word;
}

WordTable::WordTable(WordList list)
    : list_(std::move(list)),
      starts_at_boundaries_(
          std::ranges::all_of(list_.contexts, is_boundary_assertion, &WordList::Context::front)) {
  std::array<std::vector<Word>, 2> by_length;
  for (const Word& word : std::exchange(list_.words, {}))
    by_length[word.head_bytes < kKeyBytes ? 1 : 0].push_back(word);
  for (const std::vector<Word>& words : by_length) {
    if (!words.empty()) tiers_.emplace_back(words);
  }
}

std::size_t WordTable::largest_bucket() const {
  std::uint32_t largest = 0;
  for (const Tier& tier : tiers_) {
    for (std::size_t i = 1; i < tier.bucket_starts.size(); ++i)
      largest = std::max(largest, tier.bucket_starts[i] - tier.bucket_starts[i - 1]);
  }
  return largest;
}

void WordTable::list_starts(const PlainText& row, Span stretch,
                            Buffer<std::uint32_t>& starts) const {
  const std::uint8_t* text = row.bytes;
  std::uint32_t* const first = starts.resize(stretch.end - stretch.start);
  std::uint32_t* last = first;
  const auto keep = [&](auto passes) {
#pragma GCC unroll 8
    for (std::size_t at = stretch.start; at < stretch.end; ++at) {
      *last = at;
      last += passes(at);
    }
  };
  // It copies what it reads, since a store to `last` might otherwise change that.
  const auto filter_of = [text](const Tier& tier) {
    return [text, filter = tier.filter.data(), key_mask = tier.key_mask,
            size_mask = tier.filter.size() - 1](std::size_t at) {
      return filter[(load_unaligned<std::uint32_t>(text + at) & key_mask) * kHashFactor >> 32 &
                    size_mask];
    };
  };
  if (list_.has_odd_spellings && has_odd_spelling(row, {stretch.start, stretch.end + kKeyBytes})) {
    keep([&](std::size_t at) { return is_continuation(text[at]) ? 0 : 1; });
  } else if (tiers_.size() == 1) {
    keep(filter_of(tiers_[0]));
  } else {
    keep([a = filter_of(tiers_[0]), b = filter_of(tiers_[1])](std::size_t at) {
      return a(at) | b(at);
    });
  }
  if (starts_at_boundaries_) {
    const std::span<const std::uint32_t> all(first, std::exchange(last, first));
    for (const std::uint32_t at : all) {
      *last = at;
      last += at == 0 ? 1 : 1 - (kByteKinds[text[at - 1]] & kByteKinds[text[at]] & 1);
    }
  }
  starts.resize(last - first);
}

std::uint32_t WordTable::end_of(const Word& word, const PlainText& row, std::uint32_t start) const {
  for (const CharClass* set :
       std::span(list_.classes).subspan(word.first_class, word.class_count)) {
    if (start == row.size) return kUnset;
    const Character next = character_at(row, start);
    if (!set->contains(next.point)) return kUnset;
    start += next.length;
  }
  return start;
}

std::size_t WordTable::list_hits(const PlainText& row, std::uint32_t start,
                                 Buffer<Hit>& hits) const {
  constexpr std::size_t kCostOfSpelling = 16;
  auto head = load_unaligned<std::uint64_t>(row.bytes + start);
  const bool is_odd = list_.has_odd_spellings && (head & kHighBitsOfHead) != 0 &&
                      has_odd_spelling(row, {start, start + Word::kHeadBytes});
  if (is_odd) head = plain_head(row, start);
  std::size_t compared = 0;
  hits.clear();
  for (const Tier& tier : tiers_) {
    const std::span<const Word> bucket = tier.bucket(head);
    compared += bucket.size();
    for (const Word& word : bucket) {
      if ((head & word.mask) != word.value) continue;
      const bool is_known = word.is_all_head && !is_odd;
      compared += is_known ? 0 : kCostOfSpelling;
      const std::uint32_t end = is_known ? start + word.head_bytes : end_of(word, row, start);
      if (end > row.size) continue;
      const WordList::Context& context = context_of(word.rank);
      if (holds(context.back, row, end) && holds(context.front, row, start))
        hits.push_back({word.rank, end});
    }
  }
  if (tiers_.size() > 1 && hits.size() > 1)
    std::ranges::sort(hits.data(), hits.data() + hits.size(), {}, &Hit::rank);
  return compared;
}

}  // namespace harrow::regex
