#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "harrow/layout/storage.hpp"
#include "harrow/layout/view.hpp"

namespace harrow::layout {
namespace detail {

// Calls visit(leaf, element, scalar) for each scalar of a value, with `leaf` a compile-time
// constant.
template <std::size_t kLeaf, class T, class Visit>
void for_each_scalar(const T& value, std::size_t element, Visit& visit) {
  if constexpr (ArrayField<T>) {
    constexpr std::size_t kExtent = ArrayTraits<T>::kExtent;
    for (std::size_t i = 0; i < kExtent; ++i) {
      for_each_scalar<kLeaf>(value[i], element * kExtent + i, visit);
    }
  } else if constexpr (Described<T>) {
    [&]<class... Each, std::size_t... kMember>(Members<T, Each...> members,
                                               std::index_sequence<kMember...>) {
      using List = decltype(members);
      (for_each_scalar<kLeaf + List::kFirstLeaf.items[kMember]>(value.*Each::kPointer, element,
                                                                visit),
       ...);
    }(typename Description<T>::Members{},
      std::make_index_sequence<Description<T>::Members::kCount>{});
  } else {
    visit(std::integral_constant<std::size_t, kLeaf>{}, element, value);
  }
}

// Copies the first `count` records between two sets of blocks of one mapping.
template <class M, class Fields>
void relocate(Blocks from, std::size_t from_capacity, Blocks to, std::size_t to_capacity,
              std::size_t count) {
  if (count == 0) return;
  if constexpr (kTraitsOf<M>.tiled) {
    std::memcpy(to[0], from[0], M::block_bytes(0, count));
  } else {
    for_each_leaf<Fields>([&](auto leaf) {
      constexpr std::size_t kLeaf = decltype(leaf)::value;
      using T = LeafType<Fields, kLeaf>;
      using Info = Leaf<Fields, kLeaf>;
      for (std::size_t element = 0; element < Info::kElements; ++element) {
        Place<> source{0, 0, element, from_capacity};
        Place<> target{0, 0, element, to_capacity};
        if constexpr (PlainLeaf<M, kLeaf>) {
          // As bytes, because the records may never have been initialised.
          const std::size_t run = kTraitsOf<M>.adjacent && kTraitsOf<M>.lanes == 1 ? count : 1;
          for (; source.group < count; source.group += run, target.group += run) {
            std::memcpy(leaf_address<M, kLeaf, T>(to, target),
                        leaf_address<M, kLeaf, T>(from, source), run * Info::kSize);
          }
        } else {
          for (; source.group < count; ++source.group, ++target.group) {
            store_leaf<M, kLeaf>(to, target, load_leaf<M, kLeaf, T>(from, source));
          }
        }
      }
    });
  }
}

}  // namespace detail

// A growable array of records in host memory, with the members and guarantees of std::vector:
// growth invalidates views, iterators and references, and a failed growth changes nothing.
template <class Record, class Layout, ByteAllocator Allocator = detail::DefaultAllocator<Record>>
class Vector : public detail::ViewOwner<View<Record, Layout>> {
 public:
  using View = layout::View<Record, Layout>;

  Vector() : Vector(Allocator{}) {}
  explicit Vector(const Allocator& allocator)
      : memory_(allocator), text_(no_text(allocator, std::make_index_sequence<kTexts>{})) {}
  explicit Vector(std::size_t count, const Allocator& allocator = {}) : Vector(allocator) {
    resize(count);
  }
  Vector(std::initializer_list<Record> records, const Allocator& allocator = {})
      : Vector(allocator) {
    append(records);
  }
  Vector(const Vector& other) : Vector(other.memory_.allocator()) { append(other); }
  Vector(Vector&& other) noexcept
      : memory_(std::move(other.memory_)), text_(std::move(other.text_)) {
    this->view_ = std::exchange(other.view_, {});
  }
  Vector& operator=(Vector other) noexcept {
    memory_ = std::move(other.memory_);
    text_ = std::move(other.text_);
    this->view_ = other.view_;
    return *this;
  }

  std::size_t capacity() const { return this->view_.shape().capacity(); }
  decltype(auto) front() { return (*this)[0U]; }
  decltype(auto) front() const { return (*this)[0U]; }
  decltype(auto) back() { return (*this)[this->size() - 1]; }
  decltype(auto) back() const { return (*this)[this->size() - 1]; }

  void reserve(std::size_t count) {
    if (count > capacity()) reallocate(count);
  }
  void shrink_to_fit() {
    if (this->size() < capacity()) reallocate(this->size());
  }
  void clear() { set_size(0); }
  void pop_back() {
    assert(!this->empty());
    set_size(this->size() - 1);
  }

  HARROW_HOST_INLINE void push_back(Record record) {
    const std::size_t index = this->size();
    if (index == capacity()) [[unlikely]] {
      grow(index + 1);
    }
    if constexpr (kTexts == 0) {
      this->view_.template at_slot<1>(index, 0) = record;
    } else {
      store_with_text(index, record);
    }
    set_size(index + 1);
  }
  // Adds the records of another sized range, such as a view in another layout.
  template <class Range>
  void append(const Range& records) {
    grow(this->size() + records.size());
    if (static_cast<const void*>(&records) == this) return append_own();
    for (const Record record : records) push_back(record);
  }

  void resize(std::size_t count, Record record = Record{}) {
    if (count <= this->size()) return set_size(count);
    grow(count);
    push_back(record);
    // From here on its strings are read from this vector, since growth may have moved them.
    while (this->size() < count) push_back(kTexts == 0 ? record : static_cast<Record>(back()));
  }
  // As resize(), but the new records are left for the caller to write.
  void resize_for_overwrite(std::size_t count)
    requires(!FieldsOf<Record>::kHasStrings)
  {
    if (count > capacity()) grow(count);
    set_size(count);
  }

 private:
  using Fields = FieldsOf<Record>;
  using M = typename View::Mapping;
  using Memory = detail::Allocation<Allocator>;
  // What the layout itself stores: offsets in the place of strings.
  using Stored = std::conditional_t<Fields::kHasStrings,
                                    detail::Retyped<Fields, detail::StringsToOffsets>, Fields>;
  using StoredMapping = MappingOf<Layout, Stored>;
  static constexpr std::size_t kFirstText = StoredMapping::kBlocks;
  static constexpr std::size_t kTexts = M::kBlocks - kFirstText;
  using Texts = std::array<Memory, kTexts>;

  template <std::size_t... kText>
  static Texts no_text([[maybe_unused]] const Allocator& allocator, std::index_sequence<kText...>) {
    return {(static_cast<void>(kText), Memory(allocator))...};
  }

  void set_size(std::size_t count) {
    this->view_ = View(this->view_.blocks(), Line(count, capacity()));
  }

  void append_own() {
    for (std::size_t i = 0, count = this->size(); i < count; ++i) push_back((*this)[i]);
  }

  void grow(std::size_t count) {
    if (count > capacity()) reallocate(count > 2 * capacity() ? count : 2 * capacity());
  }

  [[gnu::noinline]] void reallocate(std::size_t new_capacity) {
    typename View::BlockTable blocks{};
    Memory memory = detail::allocate_blocks<View>(memory_.allocator(), new_capacity, blocks);
    // Counters, offsets and words shared by packed values must never be indeterminate.
    if constexpr (!detail::kAllPlain<M, Fields>) memory.clear();
    constexpr std::size_t kEndRecord = kTexts > 0 ? 1 : 0;
    if (!this->empty()) {
      detail::relocate<StoredMapping, Stored>(this->view_.blocks().items, capacity() + kEndRecord,
                                              blocks.items, new_capacity + kEndRecord,
                                              this->size() + kEndRecord);
    }
    memory_ = std::move(memory);
    point_at_text(blocks, Line(this->size(), new_capacity));
  }

  void point_at_text(typename View::BlockTable blocks, Line shape) {
    for (std::size_t i = 0; i != kTexts; ++i) blocks.items[kFirstText + i] = text_[i].data();
    this->view_ = View(blocks, shape);
  }

  void store_with_text(std::size_t index, const Record& record) {
    // The record's strings may point into this vector: outgrown text is freed only at the end.
    Texts outgrown = no_text(memory_.allocator(), std::make_index_sequence<kTexts>{});
    auto store = [&]<class T>(auto leaf, std::size_t element, const T& value) {
      constexpr std::size_t kLeaf = decltype(leaf)::value;
      if constexpr (kIsString<T>) {
        append_text<kLeaf>(index, value, outgrown);
      } else {
        store_leaf<M, kLeaf>(this->view_.blocks().items, Place<>{index, 0, element, capacity()},
                             value);
      }
    };
    detail::for_each_scalar<0>(record, 0, store);
  }

  template <std::size_t kLeaf, class Offset>
  void append_text(std::size_t index, BasicString<Offset> value, Texts& outgrown) {
    constexpr std::size_t kText = M::kTextBlock.items[kLeaf] - kFirstText;
    const auto offset = [&](std::size_t at) -> Offset& {
      return M::template text_offset<kLeaf>(this->view_.blocks().items, at, capacity());
    };
    const auto used = static_cast<std::size_t>(std::make_unsigned_t<Offset>(offset(index)));
    constexpr std::size_t kLimit = std::numeric_limits<Offset>::max();
    if (value.size() > kLimit || used > kLimit - value.size()) {
      throw std::length_error("a String field holds at most 2 GiB of text: use LargeString");
    }
    Memory& text = text_[kText];
    if (used + value.size() > text.bytes()) {
      Memory larger(memory_.allocator(), detail::round_up(2 * used + value.size(), kCacheLine));
      if (used != 0) std::memcpy(larger.data(), text.data(), used);
      outgrown[kText] = std::exchange(text, std::move(larger));
      point_at_text(this->view_.blocks(), this->view_.shape());
    }
    if (!value.empty()) std::memmove(text.data() + used, value.data(), value.size());
    offset(index + 1) = static_cast<Offset>(used + value.size());
  }

  Memory memory_;
  [[no_unique_address]] Texts text_;
};

}  // namespace harrow::layout
