#include "files/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "files/errors.hpp"

namespace harrow::files {
namespace {

constexpr mode_t kNewFileMode = 0666;

/// More than any command writes at once.
std::array<std::atomic<const char*>, 4> drafts_to_remove{};

extern "C" void remove_draft_and_stop(int signal_number) {
  for (const char* path : drafts_to_remove) {
    if (path != nullptr) unlink(path);
  }
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

void replace_draft_to_remove(const char* old_path, const char* new_path) {
  for (auto& slot : drafts_to_remove) {
    if (const char* expected = old_path; slot.compare_exchange_strong(expected, new_path)) return;
  }
}

void remove_on_signals(const std::string& draft) {
  replace_draft_to_remove(nullptr, draft.c_str());
  // Then a file past the size limit is an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    if (std::signal(signal_number, remove_draft_and_stop) == SIG_IGN) {
      std::signal(signal_number, SIG_IGN);
    }
  }
}

mode_t mode_for(const std::string& target) {
  if (struct stat existing{}; stat(target.c_str(), &existing) == 0) return existing.st_mode & 0777;
  const mode_t mask = umask(0);
  umask(mask);
  return kNewFileMode & ~mask;
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  struct stat existing{};
  // These name a descriptor that the shell opened, even where a regular file is behind it.
  const bool is_open = path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
                       path.starts_with("/proc/self/fd/");
  if (path == "-" || path == "/dev/stdout") {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (is_open || (stat(path.c_str(), &existing) == 0 && !S_ISREG(existing.st_mode))) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC | (is_open ? O_APPEND : 0));
  } else {
    open_draft();
  }
  if (descriptor_ < 0) fail_with_errno(name_);
}

void OutputFile::open_draft() {
  std::error_code error;
  // A link stays a link: the file behind it is replaced.
  const std::filesystem::path target = std::filesystem::weakly_canonical(name_, error);
  if (error) fail(name_, error.message());
  target_ = target.string();
  if (access(target_.c_str(), W_OK) != 0 && errno != ENOENT) return;
  draft_ = (target.parent_path() / ".harrow-XXXXXX").string();
  descriptor_ = mkstemp(draft_.data());
  if (descriptor_ < 0) return;
  remove_on_signals(draft_);
  fchmod(descriptor_, mode_for(target_));
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (draft_.empty()) return;
  unlink(draft_.c_str());
  replace_draft_to_remove(draft_.c_str(), nullptr);
}

bool OutputFile::is_terminal() const { return isatty(descriptor_) != 0; }

bool OutputFile::is_regular() const {
  struct stat status{};
  return fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
}

bool OutputFile::is_same_file(const std::string& path) const {
  struct stat ours{};
  struct stat theirs{};
  return fstat(descriptor_, &ours) == 0 &&
         (path == "-" ? fstat(STDIN_FILENO, &theirs) : stat(path.c_str(), &theirs)) == 0 &&
         S_ISREG(ours.st_mode) && ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

void OutputFile::write(std::string_view bytes) { write_all(descriptor_, bytes, name_); }

void OutputFile::close() {
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) fail_with_errno(name_);
}

void OutputFile::commit() {
  close();
  if (draft_.empty()) return;
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) fail_with_errno(name_);
  replace_draft_to_remove(draft_.c_str(), nullptr);
  draft_.clear();
}

void write_all(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_with_errno(name);
    if (count > 0) bytes.remove_prefix(count);
  }
}

}  // namespace harrow::files
