#include "files/input_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files/errors.hpp"

namespace harrow::files {
namespace {

constexpr int kIdleMilliseconds = 20;

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_with_errno(name_);
  struct stat status{};
  can_seek_ = fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
}

InputFile::~InputFile() { close(descriptor_); }

std::size_t InputFile::read(std::span<char> buffer) {
  while (true) {
    const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
    if (count >= 0) return count;
    if (errno != EINTR) fail_with_errno(name_);
  }
}

bool InputFile::is_idle() const {
  pollfd request{.fd = descriptor_, .events = POLLIN};
  return !can_seek_ && poll(&request, 1, kIdleMilliseconds) == 0;
}

}  // namespace harrow::files
