#pragma once

#include <span>

#include "base/buffer.hpp"
#include "base/plain_text.hpp"
#include "regex/engines/words/word_list.hpp"
#include "regex/matches/span.hpp"

namespace harrow::regex {

/// A list of words, hashed by their first bytes.
class WordTable {
 public:
  struct Hit {
    std::uint32_t rank;
    std::uint32_t end;
  };

  explicit WordTable(WordList list);

  std::size_t size() const { return list_.context_by_rank.size(); }
  std::size_t largest_bucket() const;
  std::uint32_t owner_of(Hit hit) const { return context_of(hit.rank).owner; }

  /// Lists the positions in a stretch of a padded row at which a word may start, in order.
  void list_starts(const PlainText& row, Span stretch, Buffer<std::uint32_t>& starts) const;
  /// Lists the words that match at such a position, in the order of preference. Returns the number
  /// that it compared.
  std::size_t list_hits(const PlainText& row, std::uint32_t start, Buffer<Hit>& hits) const;

 private:
  static constexpr std::uint64_t kHashFactor = 0x9E3779B97F4A7C15;

  /// The words that have at least as many bytes as its key.
  struct Tier {
    explicit Tier(const std::vector<Word>& own);

    std::uint32_t hash(std::uint32_t head) const { return (head & key_mask) * kHashFactor >> 32; }
    std::span<const Word> bucket(std::uint32_t head) const {
      const std::uint32_t* bounds = &bucket_starts[hash(head) & bucket_mask];
      return {words.data() + bounds[0], words.data() + bounds[1]};
    }

    std::uint32_t key_mask = UINT32_MAX;
    std::uint32_t bucket_mask;
    std::vector<std::uint8_t> filter;  // its size is a power of two
    std::vector<std::uint32_t> bucket_starts;
    std::vector<Word> words;
  };

  const WordList::Context& context_of(std::uint32_t rank) const {
    return list_.contexts[list_.context_by_rank[rank]];
  }
  std::uint32_t end_of(const Word& word, const PlainText& row, std::uint32_t start) const;

  WordList list_;
  std::vector<Tier> tiers_;
  bool starts_at_boundaries_;
};

}  // namespace harrow::regex
