// The CPU kernels through views: one text for every layout.
#pragma once

#include "harrow/layout/algorithm.hpp"
#include "harrow/layout/field.hpp"
#include "stream/kernel.hpp"

namespace harrow::stream {

template <Kernel kKernel, std::size_t kVectorBytes, class T, class Layout>
T run_view(layout::View<Triple<T>, Layout> triples, layout::Stores stores) {
  [[maybe_unused]] constexpr T kS = kScalar;
  [[maybe_unused]] const auto a = layout::field<&Triple<T>::a>(triples);
  [[maybe_unused]] const auto b = layout::field<&Triple<T>::b>(triples);
  [[maybe_unused]] const auto c = layout::field<&Triple<T>::c>(triples);
  if constexpr (kKernel == Kernel::kCopy) {
    layout::transform<kVectorBytes>(triples, c, [](auto r) { return r.a; }, stores);
  } else if constexpr (kKernel == Kernel::kMul) {
    layout::transform<kVectorBytes>(triples, b, [](auto r) { return kS * r.c; }, stores);
  } else if constexpr (kKernel == Kernel::kAdd) {
    layout::transform<kVectorBytes>(triples, c, [](auto r) { return r.a + r.b; }, stores);
  } else if constexpr (kKernel == Kernel::kTriad) {
    layout::transform<kVectorBytes>(triples, a, [](auto r) { return r.b + kS * r.c; }, stores);
  } else if constexpr (kKernel == Kernel::kNstream) {
    layout::for_each(triples, [](auto r) { r.a += r.b + kS * r.c; });
  } else if constexpr (kKernel == Kernel::kDot) {
    return layout::transform_reduce(triples, T{0}, [](auto r) { return r.a * r.b; });
  } else {
    return layout::transform_reduce(triples, T{0}, [](auto r) { return r.a; });
  }
  return 0;
}

}  // namespace harrow::stream
