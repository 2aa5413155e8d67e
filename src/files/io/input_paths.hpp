#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace harrow::files {

struct InputPath {
  bool is_in_folder() const { return folder_bytes > 0; }

  std::string path;
  std::uint64_t bytes = 0;
  bool is_regular = false;
  /// How much of the path is a folder that was named, if the file was found below one.
  std::size_t folder_bytes = 0;
};

/// The files that the arguments name, and standard input if there are none. A folder stands for the
/// files below it in natural order, without names that start with `.` or `_` unless it is to take
/// all.
std::vector<InputPath> find_inputs(const std::vector<std::string>& arguments,
                                   bool takes_all = false);

}  // namespace harrow::files
