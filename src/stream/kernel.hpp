// BabelStream's kernels and constants.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <type_traits>

#include "harrow/layout/view.hpp"

namespace harrow::stream {

inline constexpr double kStartA = 0.1;
inline constexpr double kStartB = 0.2;
inline constexpr double kStartC = 0.0;
inline constexpr double kScalar = 0.4;

enum class Kernel { kCopy, kMul, kAdd, kTriad, kDot, kNstream, kRead };
enum class Layout { kAos, kSoa, kAosoa };
enum class Precision { kDouble, kFloat };
enum class Code { kView, kRaw };  // through views, or hand-written with pointers

struct KernelInfo {
  Kernel kernel;
  std::string_view name;
  std::size_t arrays;  // how many count towards the bandwidth
};

inline constexpr std::array<KernelInfo, 7> kKernels = {{{Kernel::kCopy, "Copy", 2},
                                                        {Kernel::kMul, "Mul", 2},
                                                        {Kernel::kAdd, "Add", 3},
                                                        {Kernel::kTriad, "Triad", 3},
                                                        {Kernel::kDot, "Dot", 2},
                                                        {Kernel::kNstream, "Nstream", 4},
                                                        {Kernel::kRead, "Read", 1}}};
inline constexpr std::array kLayouts = {Layout::kAos, Layout::kSoa, Layout::kAosoa};

constexpr const KernelInfo& info(Kernel kernel) {
  return kKernels[static_cast<std::size_t>(kernel)];
}
constexpr std::string_view name(Layout layout) {
  return layout == Layout::kAos ? "aos" : layout == Layout::kSoa ? "soa" : "aosoa";
}
constexpr std::size_t size_of(Precision precision) {
  return precision == Precision::kDouble ? sizeof(double) : sizeof(float);
}
HARROW_HOST_DEVICE constexpr bool is_reduction(Kernel kernel) {
  return kernel == Kernel::kDot || kernel == Kernel::kRead;
}

template <class T>
struct Triple {
  T a, b, c;
};
using DoubleTriple = Triple<double>;
using FloatTriple = Triple<float>;
HARROW_RECORD(DoubleTriple, a, b, c);
HARROW_RECORD(FloatTriple, a, b, c);

inline constexpr std::size_t kLanes = 32;  // a warp, and whole cache lines of either precision

template <Layout kLayout>
using LayoutType = std::conditional_t<
    kLayout == Layout::kAos, layout::AoS,
    std::conditional_t<kLayout == Layout::kSoa, layout::SoA, layout::AoSoA<kLanes>>>;

template <class T, Layout kLayout>
using Triples = layout::View<Triple<T>, LayoutType<kLayout>>;

// The memory that both versions of a kernel work on. Only SoA has more than one block.
struct Arrays {
  std::byte* blocks[3];
  std::size_t size;
};

template <class View>
Arrays arrays_of(const View& view) {
  Arrays arrays{{}, view.size()};
  for (std::size_t i = 0; i < View::Mapping::kBlocks; ++i) arrays.blocks[i] = view.block(i);
  return arrays;
}

template <class T, Layout kLayout>
HARROW_HOST_INLINE Triples<T, kLayout> triples_in(const Arrays& arrays) {
  if constexpr (kLayout == Layout::kSoa) {
    return {{{arrays.blocks[0], arrays.blocks[1], arrays.blocks[2]}}, arrays.size};
  } else {
    return {{{arrays.blocks[0]}}, arrays.size};
  }
}

// Calls use(constant), where the constant's type carries the run-time value.
template <auto kFirst, auto... kOthers>
auto with_constant(decltype(kFirst) value, auto use) {
  if constexpr (sizeof...(kOthers) > 0) {
    if (value != kFirst) return with_constant<kOthers...>(value, use);
  }
  return use(std::integral_constant<decltype(kFirst), kFirst>{});
}

auto with_kernel(Kernel kernel, auto use) {
  return with_constant<Kernel::kCopy, Kernel::kMul, Kernel::kAdd, Kernel::kTriad, Kernel::kDot,
                       Kernel::kNstream, Kernel::kRead>(kernel, use);
}

// Calls use(zero, layout): a zero of the element type, and the layout as a constant.
auto with_types(Precision precision, Layout layout, auto use) {
  return with_constant<Layout::kAos, Layout::kSoa, Layout::kAosoa>(layout, [&](auto constant) {
    return precision == Precision::kDouble ? use(0.0, constant) : use(0.0F, constant);
  });
}

}  // namespace harrow::stream
