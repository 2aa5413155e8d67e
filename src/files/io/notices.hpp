// Standard error, shared by notices and a status line. Any thread may call these.
#pragma once

#include <string_view>

namespace harrow::files {

/// Something that the user should know, and that does not stop the work.
void notify(std::string_view subject, std::string_view notice);

/// There are no notices while one lives.
class QuietStretch {
 public:
  QuietStretch();
  QuietStretch(const QuietStretch&) = delete;
  QuietStretch& operator=(const QuietStretch&) = delete;
  ~QuietStretch();
};

/// Replaces the terminal's last line. Empty text clears it.
void show_status(std::string_view line);

}  // namespace harrow::files
