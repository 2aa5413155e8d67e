#include "files/io/input_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "files/io/errors.hpp"
#include "files/io/output_file.hpp"

namespace harrow::files {
namespace {

constexpr int kIdleMilliseconds = 20;
constexpr int kStopCheckMilliseconds = 100;
constexpr std::size_t kLongestRow = INT32_MAX - 2 * InputFile::kBatchBytes;
/// Room for a codec's next character.
constexpr std::size_t kLeastRead = 4 << 10;

}  // namespace

InputFile::InputFile(const std::string& path, std::stop_token stop)
    : name_(path == "-" ? "standard input" : path),
      stop_(std::move(stop)),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      source_([this](std::span<char> buffer) { return read_descriptor(buffer); }) {
  if (descriptor_ < 0) fail_with_errno(name_);
  struct stat status{};
  is_regular_ = fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
  can_reopen_ = is_regular_ && path != "-";
  if (is_regular_) size_ = status.st_size;
  buffer_.reserve(kLeastRead);
}

InputFile::~InputFile() { close(descriptor_); }

double InputFile::share_read() const {
  return bytes_read_ >= size_ ? 1 : static_cast<double>(bytes_read_) / size_;
}

bool InputFile::has_input_within(int milliseconds) const {
  pollfd request{.fd = descriptor_, .events = POLLIN};
  return is_regular_ || poll(&request, 1, milliseconds) != 0;
}

std::size_t InputFile::read_descriptor(std::span<char> buffer) {
  while (true) {
    if (stop_.stop_requested()) fail(name_, "reading was stopped");
    if (!has_input_within(kStopCheckMilliseconds)) continue;
    const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
    if (count < 0 && errno != EINTR && errno != EAGAIN) fail_with_errno(name_);
    if (count < 0) continue;
    bytes_read_ += count;
    return count;
  }
}

/// The source with the unread bytes put back in front of it, for a codec to take over.
ReadBytes InputFile::take_source() {
  ReadBytes whole = [start = std::string(unread()), given = std::size_t{0}, has_rest = !at_end_,
                     rest = std::move(source_)](std::span<char> buffer) mutable -> std::size_t {
    if (given == start.size()) return has_rest ? rest(buffer) : 0;
    const std::size_t count = start.copy(buffer.data(), buffer.size(), given);
    given += count;
    return count;
  };
  consume(unread().size());
  at_end_ = false;
  has_codec_ = true;
  return whole;
}

void InputFile::decompress(Compression compression) {
  compression_ = compression;
  source_ = decompressed(take_source(), compression, name_);
}

void InputFile::decode(const std::string& encoding) {
  source_ = decoded_to_utf8(take_source(), encoding, name_);
  encoding_ = encoding;
}

void InputFile::skip_byte_order_marks() {
  for (; peek(kUtf8Mark.size()) == kUtf8Mark; ++byte_order_marks_) consume(kUtf8Mark.size());
}

void InputFile::read_more(std::size_t bytes) {
  const std::size_t kept = unread().size();
  if (kept > kLongestRow) fail(name_, "a row is past the limit of 2 GiB");
  if (consumed_ > 0) std::memmove(buffer_.data(), unread().data(), kept);
  buffer_.resize(kept);
  consumed_ = 0;
  const std::size_t target = std::min(std::max(bytes, 2 * kept), kLongestRow + 1);
  while (!at_end_) {
    const std::size_t size = buffer_.size();
    const std::size_t room = std::max(target - size, kLeastRead);
    buffer_.reserve(size + room);
    const std::size_t count = source_({buffer_.data() + size, room});
    buffer_.resize(size + count);
    at_end_ = count == 0;
    if (buffer_.size() >= target || !has_input_within(kIdleMilliseconds)) return;
  }
}

std::string_view InputFile::peek(std::size_t count) {
  while (!at_end_ && unread().size() < count && !unread().ends_with('\n')) read_more();
  return unread().substr(0, count);
}

std::size_t InputFile::read(std::span<char> buffer) {
  if (unread().empty() && !at_end_) read_more();
  const std::size_t count = unread().copy(buffer.data(), buffer.size());
  consume(count);
  return count;
}

int InputFile::open_for_seeking() {
  if (is_regular_ && !has_codec_) return dup(descriptor_);
  std::string path = (std::filesystem::temp_directory_path() / "harrow-XXXXXX").string();
  const std::string subject = name_ + ": cannot copy it to " + path;
  const int copy = mkstemp(path.data());
  if (copy < 0) fail_with_errno(subject);
  unlink(path.c_str());
  try {
    for (; !unread().empty() || !at_end_; read_more()) {
      write_all(copy, unread(), subject);
      consume(unread().size());
    }
  } catch (...) {
    close(copy);
    throw;
  }
  return copy;
}

}  // namespace harrow::files
