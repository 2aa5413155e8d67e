#include "regex/engines/bitstreams/stream_ops.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "regex/engines/bitstreams/stream_ops.cpp"
#include <hwy/foreach_target.h>

#include "regex/simd/shufti-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace harrow::regex::HWY_NAMESPACE {
namespace {

using WordTag = hn::CappedTag<std::uint64_t, Streams::kVectorWords>;
using Words = hn::Vec<WordTag>;
constexpr std::size_t kWordLanes = hn::MaxLanes(WordTag());

HWY_INLINE Words load(const std::uint64_t* from) { return hn::LoadU(WordTag(), from); }

struct Operands {
  const std::uint64_t* a;
  const std::uint64_t* b;
  const std::uint64_t* c;
  std::uint64_t* to;
  std::size_t words;
  Prefetcher* prefetcher;
};

/// `compute` takes a vector of each of `a` and `b`, and their index.
template <class Compute>
HWY_INLINE void for_each_vector(Operands operands, Compute compute) {
  const auto [a, b, c, to, words, shared_prefetcher] = operands;
  Prefetcher prefetcher = *shared_prefetcher;
  for (std::size_t vector = 0; vector < words; vector += Streams::kVectorWords) {
    for (std::size_t i = vector; i < vector + Streams::kVectorWords; i += kWordLanes) {
      hn::StoreU(compute(load(a + i), load(b + i), i), WordTag(), to + i);
    }
    prefetcher.ask_for_lines(1);
  }
  *shared_prefetcher = prefetcher;
}

HWY_INLINE void look_ahead(Operands operands, std::uint32_t distance) {
  const std::uint64_t* c = operands.c;
  if (distance == 1) {
    return for_each_vector(operands, [c](Words a, Words b, std::size_t i) HWY_ATTR {
      const Words ahead =
          hn::Or(hn::ShiftRight<1>(load(c + i)), hn::ShiftLeft<63>(load(c + i + 1)));
      return hn::And(hn::And(a, b), ahead);
    });
  }
  // Past the batch's end `a` is zero, so what is read there does not matter, only where.
  const std::size_t skipped = std::min<std::size_t>(distance / 64, operands.words);
  const int shift = static_cast<int>(distance % 64);
  std::fill_n(operands.to + operands.words - skipped, skipped, 0);
  operands.words -= skipped;
  for_each_vector(operands, [c = c + skipped, shift](Words a, Words b, std::size_t i) HWY_ATTR {
    const Words next = hn::ShiftLeftSame(hn::ShiftLeft<1>(load(c + i + 1)), 63 - shift);
    return hn::And(hn::And(a, b), hn::Or(hn::ShiftRightSame(load(c + i), shift), next));
  });
}

template <int kLongest>
HWY_INLINE void to_lead(Operands operands) {
  const std::uint64_t* lasts = operands.a;
  const std::uint64_t* inners = operands.c;
  for_each_vector(operands, [lasts, inners](Words own, Words leads, std::size_t i) HWY_ATTR {
    const Words inner = load(inners + i);
    Words next = load(lasts + i + 1);
    for (int length = 1; length < kLongest; ++length) {
      own = hn::OrAnd(own, inner, hn::Or(hn::ShiftRight<1>(own), hn::ShiftLeft<63>(next)));
      next = hn::OrAnd(next, load(inners + i + 1), hn::ShiftRight<1>(next));
    }
    return hn::And(own, leads);
  });
}

template <int kDistance>
HWY_INLINE void spread(Words& reached, Words& blocked) {
  reached = hn::Or(reached, hn::AndNot(blocked, hn::ShiftRight<kDistance>(reached)));
  blocked = hn::Or(blocked, hn::ShiftRight<kDistance>(blocked));
  if constexpr (kDistance < 32) spread<2 * kDistance>(reached, blocked);
}

HWY_INLINE unsigned lowest_bits(Words words) {
  std::uint8_t bits[8] = {};
  hn::StoreMaskBits(WordTag(), hn::TestBit(words, hn::Set(WordTag(), 1)), bits);
  return bits[0];
}

/// An addition would carry the wrong way, so seeds spread by doubling: first within each word, and
/// then, on one bit a word, across the vector.
HWY_INLINE void fill_back(Operands operands) {
  const auto [a, b, seeds, to, words, shared_prefetcher] = operands;
  Prefetcher prefetcher = *shared_prefetcher;
  unsigned carry = 0;
  for (std::size_t i = words; i > 0;) {
    i -= kWordLanes;
    Words reached = load(seeds + i);
    Words blocked = hn::Not(hn::And(load(a + i), load(b + i)));
    spread<1>(reached, blocked);
    unsigned leaves = lowest_bits(reached);
    unsigned stops = lowest_bits(blocked);
    for (std::size_t distance = 1; distance < kWordLanes; distance *= 2) {
      leaves |= ~stops & leaves >> distance;
      stops |= stops >> distance;
    }
    leaves |= ~stops & -carry & ((1U << kWordLanes) - 1);
    const std::uint8_t enters[8] = {static_cast<std::uint8_t>((leaves | carry << kWordLanes) >> 1)};
    carry = leaves & 1;
    const Words entered = hn::IfThenElseZero(hn::LoadMaskBits(WordTag(), enters), hn::Not(blocked));
    hn::StoreU(hn::Or(reached, entered), WordTag(), to + i);
    prefetcher.ask_for_lines(kWordLanes / 4);
  }
  *shared_prefetcher = prefetcher;
}

#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
HWY_INLINE std::uint64_t pack_word(std::uint64_t bits, std::uint64_t mask) {
  return _pext_u64(bits, mask);
}
HWY_INLINE std::uint64_t unpack_word(std::uint64_t bits, std::uint64_t mask) {
  return _pdep_u64(bits, mask);
}
#else
HWY_INLINE std::uint64_t pack_word(std::uint64_t bits, std::uint64_t mask) {
  if (~mask == 0) return bits;
  std::uint64_t packed = 0;
  for (int i = 0; mask != 0; mask &= mask - 1)
    packed |= (bits >> std::countr_zero(mask) & 1) << i++;
  return packed;
}
HWY_INLINE std::uint64_t unpack_word(std::uint64_t bits, std::uint64_t mask) {
  if (~mask == 0) return bits;
  std::uint64_t spread = 0;
  for (; mask != 0; mask &= mask - 1, bits >>= 1) spread |= (bits & 1) << std::countr_zero(mask);
  return spread;
}
#endif

HWY_INLINE void pack(Operands operands) {
  std::uint64_t filling = 0;
  std::size_t size = 0;
  for (std::size_t i = 0; i < operands.words; ++i) {
    const std::uint64_t bits = pack_word(operands.a[i], operands.b[i]);
    const std::size_t grown = size + std::popcount(operands.b[i]);
    operands.to[size / 64] = filling |= bits << (size % 64);
    if (grown / 64 > size / 64) filling = bits >> 1 >> (63 - size % 64);
    size = grown;
  }
  operands.to[size / 64] = filling;
  std::fill(operands.to + size / 64 + 1, operands.to + operands.words + 1, 0);
}

HWY_INLINE void unpack(Operands operands) {
  for (std::size_t i = 0, done = 0; i < operands.words; done += std::popcount(operands.b[i++])) {
    const std::uint64_t* from = operands.a + done / 64;
    const std::uint64_t bits = from[0] >> (done % 64) | from[1] << 1 << (63 - done % 64);
    operands.to[i] = unpack_word(bits, operands.b[i]);
  }
}

/// Returns whether that added anything.
HWY_INLINE bool accumulate(Operands operands) {
  Words added = hn::Zero(WordTag());
  for_each_vector(operands, [&added](Words more, Words total, std::size_t) HWY_ATTR {
    added = hn::Or(added, hn::AndNot(total, more));
    return hn::Or(total, more);
  });
  return !hn::AllTrue(WordTag(), hn::Eq(added, hn::Zero(WordTag())));
}

bool run_stream_program_kernel(const StreamProgram& program, Streams& streams,
                               std::size_t most_repeated_ops, Prefetcher prefetcher) {
  using Kind = StreamOp::Kind;
  std::size_t repeated = 0;
  for (std::size_t next = 0; next < program.ops.size();) {
    const StreamOp& op = program.ops[next++];
    const Operands operands{streams[op.a],  streams[op.b],   streams[op.c],
                            streams[op.to], streams.words(), &prefetcher};
    const auto apply = [&](auto compute) HWY_ATTR { for_each_vector(operands, compute); };
    switch (op.kind) {
      case Kind::kAnd:
        apply([](Words a, Words b, std::size_t) HWY_ATTR { return hn::And(a, b); });
        break;
      case Kind::kOr:
        apply([](Words a, Words b, std::size_t) HWY_ATTR { return hn::Or(a, b); });
        break;
      case Kind::kAndNot:
        apply([](Words a, Words b, std::size_t) HWY_ATTR { return hn::AndNot(b, a); });
        break;
      case Kind::kXor:
        apply([](Words a, Words b, std::size_t) HWY_ATTR { return hn::Xor(a, b); });
        break;
      case Kind::kBehind:
        apply([earlier = operands.a - 1](Words a, Words b, std::size_t i) HWY_ATTR {
          return hn::AndNot(b, hn::Or(hn::ShiftLeft<1>(a), hn::ShiftRight<63>(load(earlier + i))));
        });
        break;
      case Kind::kAhead: look_ahead(operands, op.amount); break;
      case Kind::kFillBack: fill_back(operands); break;
      case Kind::kToLead:
        streams.longest_character() == 2 ? to_lead<2>(operands) : to_lead<4>(operands);
        break;
      case Kind::kPack: pack(operands); break;
      case Kind::kUnpack: unpack(operands); break;
      case Kind::kCopy: std::copy_n(operands.a, operands.words, operands.to); break;
      case Kind::kRepeat:
        if (!accumulate(operands)) break;
        repeated += next - op.amount;
        if (repeated > most_repeated_ops) return false;
        next = op.amount;
    }
  }
  return true;
}

}  // namespace
}  // namespace harrow::regex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace harrow::regex {

HWY_EXPORT(run_stream_program_kernel);

bool run_stream_program(const StreamProgram& program, Streams& streams,
                        std::size_t most_repeated_ops, Prefetcher prefetcher) {
  return HWY_DYNAMIC_DISPATCH(run_stream_program_kernel)(program, streams, most_repeated_ops,
                                                         prefetcher);
}

}  // namespace harrow::regex
#endif
