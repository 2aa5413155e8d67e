#include "regex/ops/output.hpp"

#include <cstring>

#include "harrow/regex/error.hpp"
#include "regex/simd/prefetcher.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "regex/ops/output.cpp"
#include <hwy/foreach_target.h>

#include "regex/simd/shufti-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace harrow::regex::HWY_NAMESPACE {
namespace {

/// Copies whole vectors, so a short piece costs one load and one store and no guess at its length.
template <std::size_t kBytes>
HWY_INLINE std::uint8_t* copy_piece(const std::uint8_t* from, std::size_t length,
                                    std::uint8_t* to) {
  constexpr hn::CappedTag<std::uint8_t, kBytes> kTag;
  const auto copy_round = [&](std::size_t at) HWY_ATTR {
    if constexpr (hn::MaxLanes(kTag) == 1) {
      std::memcpy(to + at, from + at, kBytes);
    } else {
      for (std::size_t i = at; i < at + kBytes; i += hn::MaxLanes(kTag)) {
        hn::StoreU(hn::LoadU(kTag, from + i), kTag, to + i);
      }
    }
  };
  copy_round(0);
  for (std::size_t at = kBytes; at < length; at += kBytes) [[unlikely]] {
    copy_round(at);
  }
  return to + length;
}

/// Calls `use` with the size of copy that covers most pieces of this mean length.
template <class Use>
HWY_INLINE void with_copy_size(std::size_t bytes, std::size_t pieces, Use use) {
  if (bytes <= 6 * pieces) return use(std::integral_constant<std::size_t, 16>());
  if (bytes <= 14 * pieces) return use(std::integral_constant<std::size_t, 32>());
  if (bytes <= 32 * pieces) return use(std::integral_constant<std::size_t, 64>());
  use(std::integral_constant<std::size_t, 128>());
}

HWY_INLINE std::size_t total_length(ConstSpanView spans) {
  std::size_t total = 0;
  for (const Span span : spans) total += span.end - span.start;
  return total;
}

void append_nonzero_kernel(std::span<const std::uint32_t> counts, columns::Bitmap& bits) {
  constexpr hn::CappedTag<std::uint32_t, 16> kTag;
  for (std::size_t first = 0; first < counts.size(); first += 64) {
    std::uint64_t zeros = 0;
    for (std::size_t i = 0; i < 64; i += hn::MaxLanes(kTag)) {
      std::uint64_t part = 0;
      hn::StoreMaskBits(kTag, hn::Eq(hn::LoadU(kTag, counts.data() + first + i), hn::Zero(kTag)),
                        reinterpret_cast<std::uint8_t*>(&part));
      zeros |= part << i;
    }
    bits.append_word(~zeros, std::min<std::size_t>(64, counts.size() - first));
  }
}

void append_is_set_kernel(ConstSpanView spans, columns::Bitmap& bits) {
  std::uint32_t largest = 0;
  for (const Span span : spans) largest = std::max(largest, span.start);
  if (largest != kUnset) return bits.append_ones(spans.size());
  for (std::size_t first = 0; first < spans.size(); first += 64) {
    const std::size_t count = std::min<std::size_t>(64, spans.size() - first);
    std::uint8_t is_set[64] = {};
    for (std::size_t i = 0; i < count; ++i) is_set[i] = spans[first + i].start != kUnset ? 0x80 : 0;
    bits.append_word(
        test_block(is_set, [](const std::uint8_t* at) HWY_ATTR { return is_high(load_bytes(at)); }),
        count);
  }
}

void append_pieces_kernel(const columns::Batch& batch, ConstSpanView spans,
                          columns::ArrayData& strings) {
  const std::size_t bytes = total_length(spans);
  if (bytes == 0) {  // as for the groups of an arm that is never taken
    std::fill_n(strings.offsets.extend(spans.size()), spans.size(), strings.bytes.size());
    return;
  }
  with_copy_size(bytes, spans.size(), [&, spans](auto size) HWY_ATTR {
    const std::uint8_t* text = batch.text;
    const std::uint32_t limit = batch.bytes();
    std::size_t written = strings.bytes.size();
    std::uint8_t* to = strings.bytes.resize(written + bytes);
    std::uint32_t* offsets = strings.offsets.extend(spans.size());
    for (std::size_t i = 0, count = spans.size(); i < count; ++i) {
      const std::uint32_t length = spans[i].end - spans[i].start;
      copy_piece<size>(text + std::min(spans[i].start, limit), length, to + written);
      offsets[i] = static_cast<std::uint32_t>(written += length);
    }
  });
}

void list_gaps_kernel(const columns::Batch& batch, const MatchTable& table, SpanView gaps) {
  // Rounds of a fixed length run over into the next row's gaps, which are written afterwards.
  constexpr std::size_t kRound = 16;
  const ConstSpanView matches = table.column(0).padded_view();
  const std::uint32_t* counts = table.counts().data();
  const std::uint32_t* offsets = batch.offsets;
  for (std::size_t row = 0, rows = batch.rows, match = 0, gap = 0; row < rows; ++row) {
    const std::size_t count = counts[row];
    std::size_t done = 0;
    do {
      Span round[kRound];
      for (std::size_t i = 0; i < kRound; ++i) {
        round[i] = {matches[match + done + i].start, matches[match + done + i].end};
      }
      for (std::size_t i = 0; i < kRound; ++i) {
        gaps[gap + done + i].end = round[i].start;
        gaps[gap + done + i + 1].start = round[i].end;
      }
      done += kRound;
    } while (done < count);
    gaps[gap].start = offsets[row];
    gaps[gap + count].end = offsets[row + 1];
    match += count;
    gap += count + (batch.is_valid(row) ? 1 : 0);
  }
}

void check_row_sizes(const columns::Batch& batch, const MatchTable& table,
                     const Substitution& substitution) {
  for (std::size_t row = 0, match = 0; row < batch.rows; ++row) {
    std::size_t bytes = batch.offsets[row + 1] - batch.offsets[row];
    for (const std::size_t end = match + table.counts()[row]; match < end; ++match) {
      const auto length_in = [&](std::uint32_t column) {
        return table.spans(column)[match].end - table.spans(column)[match].start;
      };
      bytes += substitution.texts.size() - length_in(0);
      for (const auto& piece :
           std::span(substitution.pieces).first(substitution.pieces.size() - 1)) {
        bytes += length_in(piece.column);
      }
    }
    check_replaced_row(bytes);
  }
}

/// Rows lie end to end, so the text between two matches is one piece even across rows. `growth`
/// gets, for each match, how much longer the output is than the input up to there.
template <std::size_t kGapBytes, bool kHasGroups>
void write_replaced(const columns::Batch& batch, const MatchTable& table,
                    const Substitution& substitution, std::uint32_t* growth, std::uint8_t* out) {
  const std::uint8_t* text = batch.text;
  const std::uint8_t* texts = substitution.texts.data();
  const std::uint32_t limit = batch.bytes();
  const ConstSpanView matches = table.spans(0);
  const Substitution::Piece last = substitution.pieces.back();
  std::vector<std::pair<Substitution::Piece, ConstSpanView>> with_groups;
  for (std::size_t i = 0; i + 1 < substitution.pieces.size(); ++i) {
    with_groups.emplace_back(substitution.pieces[i], table.spans(substitution.pieces[i].column));
  }
  std::uint8_t* to = out;
  std::uint32_t copied = 0;
  Prefetcher prefetcher(batch);
  const bool reads_ahead = kGapBytes >= 64 && substitution.reads_ahead;
  for (std::size_t i = 0, count = matches.size(); i < count; ++i) {
    const Span match{matches[i].start, matches[i].end};
    if (reads_ahead) prefetcher.ask_up_to(match.start);
    to = copy_piece<kGapBytes>(text + copied, match.start - copied, to);
    if constexpr (kHasGroups) {
      for (const auto& [piece, spans] : with_groups) {
        const Span group{spans[i].start, spans[i].end};
        to = copy_piece<16>(texts + piece.text_offset, piece.text_length, to);
        to = copy_piece<32>(text + std::min(group.start, limit), group.end - group.start, to);
      }
    }
    to = copy_piece<16>(texts + last.text_offset, last.text_length, to);
    copied = match.end;
    growth[i] = static_cast<std::uint32_t>(to - out) - copied;
  }
  std::copy(text + copied, text + limit, to);
}

void append_replaced_kernel(const columns::Batch& batch, const MatchTable& table,
                            const Substitution& substitution, Buffer<std::uint32_t>& scratch,
                            columns::ArrayData& strings) {
  const std::size_t kept = batch.bytes() - total_length(table.spans(0));
  std::size_t bytes = kept + table.size() * substitution.texts.size();
  for (std::size_t i = 0; i + 1 < substitution.pieces.size(); ++i) {
    bytes += total_length(table.spans(substitution.pieces[i].column));
  }
  if (bytes > INT32_MAX) check_row_sizes(batch, table, substitution);
  const std::uint32_t base = strings.offsets.back();
  std::uint8_t* out = strings.bytes.extend(bytes);
  std::uint32_t* growth = scratch.resize(table.size() + 1);
  growth[0] = 0;
  with_copy_size(kept, table.size(), [&](auto size) HWY_ATTR {
    if (substitution.pieces.size() == 1) {
      write_replaced<size, false>(batch, table, substitution, growth + 1, out);
    } else {
      write_replaced<size, true>(batch, table, substitution, growth + 1, out);
    }
  });
  std::uint32_t* offsets = strings.offsets.extend(batch.rows);
  const std::uint32_t* counts = table.counts().data();
  for (std::size_t row = 0, rows = batch.rows, matches = 0; row < rows; ++row) {
    offsets[row] = base + batch.offsets[row + 1] + growth[matches += counts[row]];
  }
}

}  // namespace
}  // namespace harrow::regex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace harrow::regex {

HWY_EXPORT(append_nonzero_kernel);
HWY_EXPORT(append_is_set_kernel);
HWY_EXPORT(append_pieces_kernel);
HWY_EXPORT(list_gaps_kernel);
HWY_EXPORT(append_replaced_kernel);

void append_nonzero(std::span<const std::uint32_t> counts, columns::Bitmap& bits) {
  HWY_DYNAMIC_DISPATCH(append_nonzero_kernel)(counts, bits);
}

void append_is_set(ConstSpanView spans, columns::Bitmap& bits) {
  HWY_DYNAMIC_DISPATCH(append_is_set_kernel)(spans, bits);
}

void append_pieces(const columns::Batch& batch, ConstSpanView spans, columns::ArrayData& strings) {
  HWY_DYNAMIC_DISPATCH(append_pieces_kernel)(batch, spans, strings);
}

void list_gaps(const columns::Batch& batch, const MatchTable& table, SpanView gaps) {
  HWY_DYNAMIC_DISPATCH(list_gaps_kernel)(batch, table, gaps);
}

void append_replaced(const columns::Batch& batch, const MatchTable& table,
                     const Substitution& substitution, Buffer<std::uint32_t>& growth,
                     columns::ArrayData& strings) {
  HWY_DYNAMIC_DISPATCH(append_replaced_kernel)(batch, table, substitution, growth, strings);
}

}  // namespace harrow::regex
#endif
