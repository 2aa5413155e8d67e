#pragma once

#include <ctime>
#include <string>

namespace harrow::cli {

/// A command's own stages, for `--profile`. Without `start` it does nothing.
class Recording {
 public:
  void start(const std::string& file);
  /// Writes the Caliper profile.
  void finish(const char* command, const std::string& pattern) const;

 private:
  std::string file_;
  std::time_t start_time_ = 0;
};

}  // namespace harrow::cli
