#include "files/io/notices.hpp"

#include <cstdio>
#include <mutex>
#include <string>

#include "base/printable.hpp"

namespace harrow::files {
namespace {

std::mutex mutex;
bool is_silenced = false;
bool shows_status = false;

void replace_status(const std::string& text) {
  std::fputs(((shows_status ? "\r\x1b[K" : "") + text).c_str(), stderr);
  shows_status = !text.empty() && !text.ends_with('\n');
}

}  // namespace

void notify(std::string_view subject, std::string_view notice) {
  const std::scoped_lock lock(mutex);
  if (is_silenced) return;
  replace_status("harrow: " + (subject.empty() ? "" : printable(subject) + ": ") +
                 printable(notice) + "\n");
}

void silence_notices() {
  const std::scoped_lock lock(mutex);
  is_silenced = true;
}

void show_status(std::string_view line) {
  const std::scoped_lock lock(mutex);
  replace_status(std::string(line));
}

}  // namespace harrow::files
