#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "files/io/codecs.hpp"

namespace harrow::files {

/// A file, or standard input for "-", behind a buffer that grows to hold what a reader needs.
class InputFile {
 public:
  static constexpr std::size_t kBatchBytes = std::size_t{1} << 20;

  /// A request on `stop` makes a wait for a pipe throw.
  explicit InputFile(const std::string& path, std::stop_token stop = {});
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::string& name() const { return name_; }
  /// Whether opening its path again gives the same bytes.
  bool can_reopen() const { return can_reopen_; }
  /// Whether reading never has to wait for another program.
  bool is_regular() const { return is_regular_; }
  /// The share of a regular file that has been read.
  double share_read() const;

  /// From here on, the bytes are those that come out of this codec.
  void decompress(Compression compression);
  Compression compression() const { return compression_; }
  void decode(const std::string& encoding);
  void skip_byte_order_marks();
  /// What those two took off. The encoding is empty for UTF-8.
  const std::string& encoding() const { return encoding_; }
  std::size_t byte_order_marks() const { return byte_order_marks_; }

  /// What has been read and not consumed. `kPadding` bytes after it can be read.
  std::string_view unread() const {
    return {buffer_.data() + consumed_, buffer_.size() - consumed_};
  }
  void consume(std::size_t count) { consumed_ += count; }
  /// Whether `unread` is all that is left.
  bool at_end() const { return at_end_; }
  /// Adds to `unread`: up to `bytes`, or as much again, or what a pipe has before it goes quiet.
  void read_more(std::size_t bytes = kBatchBytes);
  /// Reads until `unread` has this many bytes, or a whole line, or all that there is.
  std::string_view peek(std::size_t count);

  /// For readers with buffers of their own. Waits for at least one byte. Returns zero at the end.
  std::size_t read(std::span<char> buffer);
  /// A descriptor of the whole content, for the caller to close: the file's own, or that of a copy
  /// in the temporary folder if the content is piped or compressed.
  int open_for_seeking();

 private:
  std::size_t read_descriptor(std::span<char> buffer);
  bool has_input_within(int milliseconds) const;
  ReadBytes take_source();

  std::string name_;
  std::stop_token stop_;
  int descriptor_;
  bool is_regular_ = false;
  bool can_reopen_ = false;
  bool has_codec_ = false;
  std::string encoding_;
  std::size_t byte_order_marks_ = 0;
  std::uint64_t size_ = 0;
  std::uint64_t bytes_read_ = 0;
  ReadBytes source_;
  Buffer<char> buffer_;
  std::size_t consumed_ = 0;
  bool at_end_ = false;
  Compression compression_ = Compression::kNone;
};

}  // namespace harrow::files
