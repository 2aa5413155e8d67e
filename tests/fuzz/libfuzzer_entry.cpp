#include "target.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  harrow::fuzz::fuzz_one(harrow::fuzz::Input({data, size}));
  return 0;
}
