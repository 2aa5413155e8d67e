#include "files/io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <utility>

#include "base/platform.hpp"
#include "files/io/errors.hpp"

namespace harrow::files {
namespace {

constexpr mode_t kNewFileMode = 0666;
constexpr int kMostLinks = 40;
constexpr std::streamsize kCopiedBytes = 1 << 20;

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

mode_t mode_of_new_file() {
  const mode_t mask = umask(0);
  umask(mask);
  return kNewFileMode & ~mask;
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  struct stat existing{};
  const bool is_open = is_written_in_place(path);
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
  target_ = follow_links(name_);
  if (access(target_.c_str(), W_OK) != 0 && errno != ENOENT) return;
  draft_ = (std::filesystem::path(target_).parent_path() / ".harrow-XXXXXX").string();
  descriptor_ = mkstemp(draft_.data());
  if (descriptor_ < 0) return;
  remove_on_signals(draft_);
  struct stat old{};
  if (stat(target_.c_str(), &old) != 0) {
    fchmod(descriptor_, mode_of_new_file());
    return;
  }
  can_replace_ = fchown(descriptor_, old.st_uid, old.st_gid) == 0;
  if (!can_replace_) return;
  // Without its access list, a file's mode would let its whole group in.
  platform::copy_file_attributes(target_, descriptor_);
  fchmod(descriptor_, old.st_mode & 0777);
}

/// The room is taken first, so that a full disk leaves the old content.
void OutputFile::copy_draft_over_target() const {
  std::ifstream from(draft_, std::ios::binary);
  const auto size = static_cast<off_t>(std::filesystem::file_size(draft_));
  const int to = open(target_.c_str(), O_WRONLY | O_CLOEXEC);
  if (to < 0 || !from) fail_with_errno(name_);
  errno = platform::reserve_file_bytes(to, size);
  if (errno != 0) fail_with_errno(name_);
  for (std::string piece(kCopiedBytes, '\0'); from.read(piece.data(), kCopiedBytes).gcount() > 0;)
    write_all(to, std::string_view(piece).substr(0, from.gcount()), name_);
  if (from.bad() || ftruncate(to, size) != 0 || ::close(to) != 0) fail_with_errno(name_);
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

void OutputFile::write(std::string_view bytes) { write_all(descriptor_, bytes, name_); }

void OutputFile::close() {
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) fail_with_errno(name_);
}

void OutputFile::commit() {
  close();
  if (draft_.empty()) return;
  if (!can_replace_) return copy_draft_over_target();
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) fail_with_errno(name_);
  replace_draft_to_remove(draft_.c_str(), nullptr);
  draft_.clear();
}

bool is_written_in_place(const std::string& path) {
  return path == "-" || path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/");
}

std::string follow_links(const std::string& path) {
  std::error_code error;
  std::filesystem::path target = std::filesystem::absolute(path);
  for (int links = 0; links < kMostLinks && is_symlink(target, error); ++links)
    target = target.parent_path() / read_symlink(target);
  target = weakly_canonical(target, error);
  if (error) fail(path, error.message());
  return target.string();
}

void write_all(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_with_errno(name);
    if (count > 0) bytes.remove_prefix(count);
  }
}

}  // namespace harrow::files
