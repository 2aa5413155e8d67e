#include "cli/regex/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "files/io/notices.hpp"

namespace harrow::cli {
namespace {

constexpr std::chrono::milliseconds kFirstDelay{500};
constexpr std::chrono::milliseconds kInterval{100};
constexpr std::size_t kBarWidth = 20;

std::string with_prefix(double amount, std::string_view unit) {
  constexpr std::string_view kPrefixes[] = {"", "k", "M", "G", "T"};
  std::size_t power = 0;
  for (; amount >= 999.5 && power + 1 < std::size(kPrefixes); ++power) amount /= 1000;
  return fmt::format("{:.3g} {}{}", amount, kPrefixes[power], unit);
}

/// A line that wraps could not be drawn over.
std::size_t usable_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1 : 79;
}

}  // namespace

Progress::Progress(When when, std::optional<std::uint64_t> total_bytes)
    : is_shown_(when != When::kNever),
      total_bytes_(total_bytes),
      next_drawing_(when == When::kAlways ? start_ : start_ + kFirstDelay) {}

Progress::~Progress() { files::show_status(""); }

void Progress::advance(std::uint64_t bytes_so_far, std::uint64_t more_rows) {
  rows_ += more_rows;
  const Clock::time_point now = Clock::now();
  if (!is_shown_ || now < next_drawing_) return;
  next_drawing_ = now + kInterval;
  const double seconds = std::chrono::duration<double>(now - start_).count();
  std::string line = with_prefix(rows_, "rows") + "  ";
  if (total_bytes_ && bytes_so_far > 0) {
    const double share = std::min(1.0, static_cast<double>(bytes_so_far) / *total_bytes_);
    const auto left = static_cast<std::int64_t>(seconds * (1 - share) / share);
    line = fmt::format("[{:<{}}] {:3.0f}%  {}{}  {}:{:02} left",
                       std::string(static_cast<std::size_t>(share * kBarWidth), '#'), kBarWidth,
                       100 * share, line, with_prefix(bytes_so_far / seconds, "B/s"), left / 60,
                       left % 60);
  } else {
    line += with_prefix(rows_ / seconds, "rows/s");
  }
  files::show_status(line.substr(0, usable_columns()));
}

}  // namespace harrow::cli
