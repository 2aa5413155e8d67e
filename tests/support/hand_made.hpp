#pragma once

#include <gmock/gmock.h>

#include "arrays.hpp"
#include "harrow/regex/pattern.hpp"

namespace harrow::test {

inline auto fails_with(const char* words) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(words));
}

/// An Arrow array over the caller's buffers.
struct HandMade {
  HandMade(const char* format, std::int64_t length, std::vector<const void*> array_buffers)
      : buffers(std::move(array_buffers)),
        schema{.format = format, .release = [](ArrowSchema*) {}},
        array{.length = length,
              .n_buffers = std::ssize(buffers),
              .buffers = buffers.data(),
              .release = [](ArrowArray*) {}} {}

  std::string count() const { return show(Pattern("a").count(Column(schema, array))); }

  std::vector<const void*> buffers;
  ArrowSchema schema;
  ArrowArray array;
};

}  // namespace harrow::test
