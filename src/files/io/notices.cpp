#include "files/io/notices.hpp"

#include <atomic>
#include <cstdio>
#include <mutex>
#include <string>

#include "base/printable.hpp"

namespace harrow::files {
namespace {

std::mutex mutex;
std::atomic<int> quiet_stretches = 0;
bool shows_status = false;

void replace_status(const std::string& text) {
  std::fputs(((shows_status ? "\r\x1b[K" : "") + text).c_str(), stderr);
  shows_status = !text.empty() && !text.ends_with('\n');
}

}  // namespace

void notify(std::string_view subject, std::string_view notice) {
  const std::scoped_lock lock(mutex);
  if (quiet_stretches > 0) return;
  replace_status("harrow: " + (subject.empty() ? "" : printable(subject) + ": ") +
                 printable(notice) + "\n");
}

QuietStretch::QuietStretch() { ++quiet_stretches; }

QuietStretch::~QuietStretch() { --quiet_stretches; }

void show_status(std::string_view line) {
  const std::scoped_lock lock(mutex);
  replace_status(std::string(line));
}

}  // namespace harrow::files
