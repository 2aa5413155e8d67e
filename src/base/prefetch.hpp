// Asking for memory before it is read. That cannot fault, so the address need not be readable.
#pragma once

#include <cstddef>
#include <cstdint>

namespace harrow {

/// How far ahead a first pass asks. The processor does not look beyond the page by itself.
inline constexpr std::size_t kScanAhead = 3072;

/// Into the second cache, for what is read later.
template <int kLocality = 2>
[[gnu::always_inline]] inline void prefetch(const std::uint8_t* from, std::size_t ahead) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave the buffer
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(from) + ahead),
                     0, kLocality);
}

/// Into the first cache, for what this pass reads soon.
[[gnu::always_inline]] inline void prefetch_near(const std::uint8_t* from, std::size_t ahead) {
  prefetch<3>(from, ahead);
}

}  // namespace harrow
