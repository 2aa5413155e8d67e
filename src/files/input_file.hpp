#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace harrow::files {

/// A file open for reading, or standard input for "-".
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::string& name() const { return name_; }
  int descriptor() const { return descriptor_; }
  bool can_seek() const { return can_seek_; }

  /// Waits for at least one byte. Returns zero at the end.
  std::size_t read(std::span<char> buffer);
  /// Whether a pipe or terminal has gone quiet, so that what has come should be dealt with now.
  bool is_idle() const;

 private:
  std::string name_;
  int descriptor_;
  bool can_seek_ = false;
};

}  // namespace harrow::files
