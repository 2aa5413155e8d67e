// Telling the compiler that views do not overlap.
//
// Compilers heed `restrict` only on a function's parameters, and not on a member or on a reference
// that is returned. So every block's pointer is passed as a parameter of its own, and the views are
// put together again on the other side.
#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include "harrow/layout/walk.hpp"

namespace harrow::layout {
namespace detail {

template <std::size_t>
using BlockPointer = std::byte*;

template <class Indices, class... Views>
struct Restricted;
template <std::size_t... kBlock, class... Views>
struct Restricted<std::index_sequence<kBlock...>, Views...> {
  // GCC forgets the promise where it inlines this early.
  template <class Function>
  __attribute__((noinline, flatten)) static decltype(auto) enter(
      Function& function, BlockPointer<kBlock> __restrict... blocks, ShapeOf<Views>... shapes) {
    std::byte* const all[] = {blocks..., nullptr};
    std::size_t next = 0;
    // Braces fix the order in which the views take their blocks.
    return Call<Function>{function}({take<Views>(all, next, shapes)...},
                                    std::index_sequence_for<Views...>{});
  }

  template <class Function>
  HARROW_HOST_INLINE static decltype(auto) run(Function& function, const Views&... views) {
    std::byte* all[sizeof...(kBlock) + 1];
    std::size_t next = 0;
    const auto add = [&]<class View>(const View& view) {
      for (std::size_t i = 0; i != View::Mapping::kBlocks; ++i)
        all[next++] = view.blocks().items[i];
    };
    (add(views), ...);
    return enter(function, all[kBlock]..., views.shape()...);
  }

 private:
  template <class Function>
  struct Call {
    Function& function;

    template <std::size_t... kView>
    HARROW_HOST_INLINE decltype(auto) operator()(const std::tuple<Views...>& views,
                                                 std::index_sequence<kView...>) const {
      return detail::call(function, std::get<kView>(views)...);
    }
  };

  template <class View>
  HARROW_HOST_INLINE static View take(std::byte* const* all, std::size_t& next,
                                      const ShapeOf<View>& shape) {
    const std::size_t first = std::exchange(next, next + View::Mapping::kBlocks);
    return [&]<std::size_t... kOwn>(std::index_sequence<kOwn...>) {
      return View({{all[first + kOwn]...}}, shape);
    }(std::make_index_sequence<View::Mapping::kBlocks>{});
  }
};

}  // namespace detail

// Returns function(views...), compiled as if each block of each view were a `restrict` pointer.
// What the function writes through one view, it must not reach in any other way.
template <class Function, class... Records>
decltype(auto) with_restrict(Function function, Records&&... records) {
  constexpr std::size_t kBlocks = (decltype(records.view())::Mapping::kBlocks + ... + 0);
  return detail::Restricted<std::make_index_sequence<kBlocks>, decltype(records.view())...>::run(
      function, records.view()...);
}

}  // namespace harrow::layout
