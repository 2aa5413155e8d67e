// Non-temporal stores. An ordinary store first reads its cache line from memory; a whole line of
// non-temporal stores does not, which saves a third of a copy's traffic. But the line ends up in
// no cache, so they lose badly when the data would have fitted in one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "harrow/layout/mapping.hpp"

namespace harrow::layout {

enum class Stores {
  kAutomatic,  // streaming from kStreamingBytes of output on
  kCached,
  kStreaming,  // where the processor, the layout and the alignment allow it
};

inline constexpr std::size_t kStreamingBytes = std::size_t{16} << 20;

namespace detail {

#if defined(__SSE2__) && !defined(__CUDA_ARCH__)
inline constexpr bool kCanStream = true;

// `to` is aligned to a cache line, and `bytes` is a multiple of one.
HARROW_HOST_INLINE void stream_lines(void* to, const void* from, std::size_t bytes) {
  using Piece = long long __attribute__((vector_size(16)));
  for (std::size_t done = 0; done < bytes; done += sizeof(Piece)) {
    Piece piece;
    std::memcpy(&piece, static_cast<const char*>(from) + done, sizeof(Piece));
    auto* target = reinterpret_cast<Piece*>(static_cast<char*>(to) + done);
#ifdef __clang__
    __builtin_nontemporal_store(piece, target);
#else
    __builtin_ia32_movntdq(target, piece);
#endif
  }
}

// Orders the streaming stores before whatever tells another thread about them.
HARROW_HOST_INLINE void finish_streaming() { __builtin_ia32_sfence(); }
#else
inline constexpr bool kCanStream = false;

inline void stream_lines(void* to, const void* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
}
inline void finish_streaming() {}
#endif

inline bool should_stream(Stores stores, std::size_t output_bytes) {
  return kCanStream && (stores == Stores::kStreaming ||
                        (stores == Stores::kAutomatic && output_bytes >= kStreamingBytes));
}

inline bool starts_line(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % kCacheLine == 0;
}

}  // namespace detail
}  // namespace harrow::layout
