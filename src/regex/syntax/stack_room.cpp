#include "regex/syntax/stack_room.hpp"

#include <cstddef>
#include <string>

#include "base/platform.hpp"
#include "harrow/regex/error.hpp"

namespace harrow::regex {
namespace {

/// Lower trees fit any usable stack, and so do not pay for the check.
constexpr std::uint32_t kLeastHeightChecked = 200;
/// The automaton's builder takes the most, up to about 400 bytes in an optimised build.
constexpr std::size_t kBytesPerLevel = 512;
constexpr std::size_t kOtherBytes = std::size_t{64} << 10;

}  // namespace

void check_stack_room(std::uint32_t height) {
  if (height < kLeastHeightChecked) return;
  thread_local const std::uintptr_t end = platform::stack_end();
  // On a coroutine's own stack this comes out very large, so nothing is refused.
  const std::size_t room = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - end;
  const std::size_t needed = kOtherBytes + kBytesPerLevel * height;
  if (needed > room) {
    throw LimitError("the pattern's nesting is past the limit of this thread's stack: it needs " +
                     std::to_string(needed >> 10) + " KiB or more, and " +
                     std::to_string(room >> 10) + " KiB are left");
  }
}

}  // namespace harrow::regex
