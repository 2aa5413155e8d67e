// Stands in for libFuzzer in ordinary builds: runs a target on each file that is named.
#include <fstream>
#include <iterator>
#include <span>

#include "target.hpp"

int main(int count, char** arguments) {
  using harrow::fuzz::require;
  require(count > 1, "there is an input to replay");
  for (const char* path : std::span(arguments + 1, count - 1)) {
    std::cerr << path << '\n';
    std::ifstream file(path, std::ios::binary);
    require(file.is_open(), "the input can be read");
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    harrow::fuzz::fuzz_one(harrow::fuzz::Input({bytes.data(), bytes.size()}));
  }
}
