#pragma once

#include <string>
#include <string_view>

namespace harrow::files {

/// Standard output for "-", or a file that appears whole or not at all: it is written beside its
/// place and moved there by `commit`. An error or a signal before that leaves the old one as it
/// was. It keeps its owner, mode and extended attributes, and a link to it stays a link.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::string& name() const { return name_; }
  bool is_terminal() const;
  bool is_regular() const;
  void write(std::string_view bytes);
  /// The last chance for a full disk to show. Close every file before committing any.
  void close();
  void commit();

 private:
  void open_draft();
  void copy_draft_over_target() const;

  std::string name_;
  std::string target_;
  std::string draft_;  // empty when writing in place, as to a pipe or a device
  /// False if this user cannot give the draft the old file's owner and group.
  bool can_replace_ = true;
  int descriptor_ = -1;
};

/// Whether it names a descriptor that the shell opened, even if a regular file is behind that.
bool is_written_in_place(const std::string& path);

/// The absolute path that writing to this one would reach, whether a file is there yet or not.
std::string follow_links(const std::string& path);

/// `name` is for errors.
void write_all(int descriptor, std::string_view bytes, std::string_view name);

}  // namespace harrow::files
