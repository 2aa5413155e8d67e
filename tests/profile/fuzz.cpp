// A libFuzzer target for every reader, the join and the views. docs/profile.md says how to run it.
// The input is one file, or a profile and a report with a line "--ncu" between them.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "harrow/profile/views.hpp"

namespace {

class MemoryFile {
 public:
  /// Returns the path.
  std::string fill(std::string_view bytes) const {
    if (ftruncate(descriptor_, 0) != 0) std::abort();
    if (pwrite(descriptor_, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) std::abort();
    return "/proc/self/fd/" + std::to_string(descriptor_);
  }

 private:
  int descriptor_ = memfd_create("input", 0);
};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace harrow::profile;
  static const MemoryFile kFiles[2];
  constexpr std::string_view kSeparator = "--ncu\n";
  const std::string_view input(data, size);
  const std::size_t split = input.find(kSeparator);
  LoadOptions options{.max_decompressed_bytes = 1 << 20};
  if (split != std::string_view::npos) {
    options.reports = {kFiles[1].fill(input.substr(split + kSeparator.size()))};
  }
  try {
    const Ensemble runs = Ensemble::load({kFiles[0].fill(input.substr(0, split))}, options);
    write_json(runs, {}, [](std::string_view) {});
    draw_tree(runs);
    draw_page(runs);
    runs.why(0);
  } catch (const harrow::Error&) {
    return 0;
  }
  return 0;
}
