#pragma once

#include <arrow/util/hashing.h>

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/buffer.hpp"

namespace harrow::files {

/// Numbers the distinct values in the order in which they come. `Value` is a view of text, or a
/// number, which is told apart by its bits.
template <class Value>
class Dictionary {
 public:
  Dictionary() { rebuild(kFirstSlotBits); }

  std::span<const Value> values() const { return values_.span(); }

  /// `keep` gets a value that is new, and returns it in a form that lasts as long as this does.
  template <class Keep>
  std::uint32_t index_of(Value value, Keep keep) {
    const std::uint64_t hash = hash_of(value);
    std::size_t slot = hash >> shift_;
    for (; slots_[slot] != kFree; slot = (slot + 1) & (slots_.size() - 1)) {
      const std::uint32_t index = slots_[slot];
      if (hashes_[index] == hash && (!kIsText || values_[index] == value)) return index;
    }
    return add(slot, hash, keep(value));
  }

 private:
  static constexpr bool kIsText = std::is_same_v<Value, std::string_view>;
  static constexpr std::uint32_t kFree = UINT32_MAX;
  static constexpr std::size_t kFirstSlotBits = 12;
  /// A collision is a mispredicted branch, which costs more than a sparse table does.
  static constexpr std::size_t kLeastSlotsPerValue = 4;
  /// Odd, so that no two numbers have the same hash.
  static constexpr std::uint64_t kMultiplier = 0x9E37'79B9'7F4A'7C15;

  static std::uint64_t hash_of(Value value) {
    std::uint64_t bits = 0;
    if constexpr (kIsText) {
      bits = arrow::internal::ComputeStringHash<0>(value.data(), std::ssize(value));
    } else {
      std::memcpy(&bits, &value, sizeof value);
    }
    return (bits ^ bits >> 32) * kMultiplier;
  }

  [[gnu::noinline]] std::uint32_t add(std::size_t slot, std::uint64_t hash, Value value) {
    const auto index = static_cast<std::uint32_t>(values_.size());
    slots_[slot] = index;
    values_.push_back(value);
    hashes_.push_back(hash);
    if (values_.size() * kLeastSlotsPerValue >= slots_.size()) rebuild(64 - shift_ + 2);
    return index;
  }

  void rebuild(std::size_t slot_bits) {
    shift_ = 64 - slot_bits;
    slots_.assign(std::size_t{1} << slot_bits, kFree);
    values_.reserve(slots_.size() / kLeastSlotsPerValue);
    hashes_.reserve(slots_.size() / kLeastSlotsPerValue);
    for (std::uint32_t index = 0; index < hashes_.size(); ++index) {
      std::size_t slot = hashes_[index] >> shift_;
      while (slots_[slot] != kFree) slot = (slot + 1) & (slots_.size() - 1);
      slots_[slot] = index;
    }
  }

  Buffer<std::uint32_t> slots_;
  std::size_t shift_ = 0;
  Buffer<Value> values_;
  Buffer<std::uint64_t> hashes_;
};

}  // namespace harrow::files
