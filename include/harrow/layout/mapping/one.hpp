#pragma once

#include <cstddef>

#include "harrow/layout/mapping.hpp"

namespace harrow::layout {

// One record that every index refers to: with Split, for fields that all records share.
struct One {
  template <class Fields>
  struct Mapping {
    static constexpr std::size_t kBlocks = 1;

    HARROW_INLINE static constexpr std::size_t block_bytes(std::size_t, std::size_t capacity) {
      return capacity == 0 ? 0 : kRecordBytes<Fields>;
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr Location locate(auto place) {
      return {0, Leaf<Fields, kLeaf>::offset(place.element)};
    }
  };
};

}  // namespace harrow::layout
