#pragma once

#include <map>
#include <string>

namespace harrow::files {

/// Gives a name that is taken `_2`, `_3` and so on, so that no reader takes two things for one.
class UniqueNames {
 public:
  /// For a name that must stay as it is.
  void reserve(const std::string& name) { copies_.emplace(name, 1); }

  std::string take(const std::string& stem) {
    std::string name = stem;
    while (!copies_.emplace(name, 1).second) name = stem + "_" + std::to_string(++copies_[stem]);
    return name;
  }

 private:
  std::map<std::string, int> copies_;
};

}  // namespace harrow::files
