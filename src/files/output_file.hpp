#pragma once

#include <string>
#include <string_view>

namespace harrow::files {

/// Standard output for "-", or a file that appears whole or not at all: it is written beside its
/// place and moved there by `commit`. An error or a signal before that leaves the old one as it
/// was.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::string& name() const { return name_; }
  bool is_terminal() const;
  bool is_regular() const;
  /// Whether what is written could be read back from this input, which may be "-".
  bool is_same_file(const std::string& path) const;
  void write(std::string_view bytes);
  /// The last chance for a full disk to show. Close every file before committing any.
  void close();
  void commit();

 private:
  void open_draft();

  std::string name_;
  std::string target_;
  std::string draft_;  // empty when writing in place, as to a pipe or a device
  int descriptor_ = -1;
};

/// `name` is for errors.
void write_all(int descriptor, std::string_view bytes, std::string_view name);

}  // namespace harrow::files
