// Non-temporal stores. An ordinary store first reads its cache line from memory; a whole line of
// non-temporal stores does not, which saves a third of a copy's traffic. But the line ends up in
// no cache, so they lose badly when the data would have fitted in one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "harrow/layout/mapping.hpp"

// GCC declares its built-ins for wider vectors only once a target that has them has been named.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__CUDACC__)
#pragma GCC push_options
#pragma GCC target("avx512f")
#pragma GCC pop_options
#endif

namespace harrow::layout {

enum class Stores {
  kAutomatic,  // streaming from kStreamingBytes of output on
  kCached,
  kStreaming,  // where the processor, the layout and the alignment allow it
};

inline constexpr std::size_t kStreamingBytes = std::size_t{16} << 20;

// The widest vector that the compiler's flags allow.
#if defined(__AVX512F__)
inline constexpr std::size_t kNativeVectorBytes = 64;
#elif defined(__AVX2__)
inline constexpr std::size_t kNativeVectorBytes = 32;
#else
inline constexpr std::size_t kNativeVectorBytes = 16;
#endif

namespace detail {

// Streams one cache line to `to`, where a line begins.
template <std::size_t kVectorBytes>
void stream_line(std::byte* to, const std::byte* from);

#if defined(__x86_64__) && !defined(__CUDACC__)
inline constexpr bool kCanStream = true;

#ifdef __clang__
#define HARROW_STREAM(builtin, target, vector) __builtin_nontemporal_store(vector, target)
#else
#define HARROW_STREAM(builtin, target, vector) builtin(target, vector)
#endif
#define HARROW_DEFINE_STREAM_LINE(bytes, instructions, builtin)                         \
  template <>                                                                           \
  [[gnu::target(instructions)]] inline void stream_line<bytes>(std::byte * to,          \
                                                               const std::byte* from) { \
    using Piece = long long __attribute__((vector_size(bytes), may_alias));             \
    for (std::size_t done = 0; done < kCacheLine; done += sizeof(Piece)) {              \
      Piece piece;                                                                      \
      __builtin_memcpy(&piece, from + done, sizeof(Piece));                             \
      HARROW_STREAM(builtin, reinterpret_cast<Piece*>(to + done), piece);               \
    }                                                                                   \
  }
HARROW_DEFINE_STREAM_LINE(16, "sse2", __builtin_ia32_movntdq)
HARROW_DEFINE_STREAM_LINE(32, "avx2", __builtin_ia32_movntdq256)
HARROW_DEFINE_STREAM_LINE(64, "avx512f", __builtin_ia32_movntdq512)
#undef HARROW_DEFINE_STREAM_LINE
#undef HARROW_STREAM

// Orders the streaming stores before whatever tells another thread about them.
inline void finish_streaming() { __builtin_ia32_sfence(); }
#else
inline constexpr bool kCanStream = false;

template <std::size_t kVectorBytes>
void stream_line(std::byte* to, const std::byte* from) {
  std::memcpy(to, from, kCacheLine);
}
inline void finish_streaming() {}
#endif

template <std::size_t kVectorBytes>
HARROW_HOST_INLINE void stream_lines(void* to, const void* from, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += kCacheLine) {
    stream_line<kVectorBytes>(static_cast<std::byte*>(to) + done,
                              static_cast<const std::byte*>(from) + done);
  }
}

inline bool should_stream(Stores stores, std::size_t output_bytes) {
  return kCanStream && (stores == Stores::kStreaming ||
                        (stores == Stores::kAutomatic && output_bytes >= kStreamingBytes));
}

inline bool starts_line(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % kCacheLine == 0;
}

}  // namespace detail
}  // namespace harrow::layout
