#include "files/io/input_paths.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "files/io/errors.hpp"

namespace harrow::files {
namespace {

namespace fs = std::filesystem;

/// Runs of digits count as numbers, so that part9 comes before part10. Only glibc has a call for
/// it.
bool is_naturally_before(std::string_view left, std::string_view right) {
  // A number's place among other characters is that of a digit, and then it goes by its length.
  const auto take = [](std::string_view& text) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    std::string_view number = text.substr(0, digits);
    number.remove_prefix(std::min(number.find_first_not_of('0'), digits));
    const auto first = static_cast<unsigned char>(digits > 0 ? '0' : text[0]);
    text.remove_prefix(std::max<std::size_t>(digits, 1));
    return std::tuple(first, number.size(), number);
  };
  std::string_view a = left;
  std::string_view b = right;
  while (!a.empty() && !b.empty()) {
    if (const auto order = take(a) <=> take(b); order != 0) return order < 0;
  }
  return a.empty() && b.empty() ? left < right : a.empty();
}

void add_folder(const fs::path& folder, std::size_t named_bytes, bool takes_all,
                std::vector<InputPath>& found) {
  std::error_code error;
  std::vector<fs::directory_entry> entries{fs::directory_iterator(folder, error), {}};
  if (error) fail(folder.string(), error.message());
  std::ranges::sort(entries, [](const auto& a, const auto& b) {
    return is_naturally_before(a.path().native(), b.path().native());
  });
  for (const fs::directory_entry& entry : entries) {
    const char initial = entry.path().filename().string()[0];
    if ((initial == '.' || initial == '_') && !takes_all) continue;
    // A link to a folder could lead round in a circle.
    if (entry.is_directory() && !entry.is_symlink())
      add_folder(entry, named_bytes, takes_all, found);
    if (entry.is_regular_file())
      found.push_back({entry.path().string(), entry.file_size(), true, named_bytes});
  }
}

}  // namespace

std::vector<InputPath> find_inputs(const std::vector<std::string>& arguments, bool takes_all) {
  if (arguments.empty()) return find_inputs({"-"});
  std::vector<InputPath> found;
  for (const std::string& path : arguments) {
    struct stat status{};
    if ((path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0) {
      fail_with_errno(path);
    }
    const std::size_t before = found.size();
    if (S_ISDIR(status.st_mode) && path != "-") {
      add_folder(path, path.size(), takes_all, found);
      if (found.size() == before) fail(path, "this folder has no file to read");
    } else {
      const bool is_regular = S_ISREG(status.st_mode);
      found.push_back(
          {path, is_regular ? static_cast<std::uint64_t>(status.st_size) : 0, is_regular});
    }
  }
  return found;
}

}  // namespace harrow::files
