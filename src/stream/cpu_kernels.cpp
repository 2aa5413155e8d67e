// Compiles every CPU kernel once for each instruction set. Each entry point carries its own target
// attribute and inlines all that it calls, so no wider instruction leaks into shared code.
#include "stream/cpu_kernels.hpp"

#include "stream/raw_kernels.hpp"
#include "stream/view_kernels.hpp"

namespace harrow::stream {
namespace {

template <Kernel kKernel, Code kCode, class T, Layout kLayout, std::size_t kVectorBytes>
double run(const Arrays& arrays, bool streaming) {
  if constexpr (kCode == Code::kView) {
    return run_view<kKernel, kVectorBytes>(
        triples_in<T, kLayout>(arrays),
        streaming ? layout::Stores::kStreaming : layout::Stores::kCached);
  } else {
    return run_raw<kKernel, T, kLayout, kVectorBytes>(arrays, streaming);
  }
}

struct Baseline {
  template <Kernel kKernel, Code kCode, class T, Layout kLayout>
  [[gnu::flatten]] static double entry(const Arrays& arrays, bool streaming) {
    return run<kKernel, kCode, T, kLayout, 16>(arrays, streaming);
  }
};

#ifdef __x86_64__
struct Avx2 {
  template <Kernel kKernel, Code kCode, class T, Layout kLayout>
  [[gnu::flatten, gnu::target("avx2,fma")]] static double entry(const Arrays& arrays,
                                                                bool streaming) {
    return run<kKernel, kCode, T, kLayout, 32>(arrays, streaming);
  }
};

struct Avx512 {
  template <Kernel kKernel, Code kCode, class T, Layout kLayout>
  [[gnu::flatten, gnu::target("avx512f,avx512vl,avx512dq,fma")]] static double entry(
      const Arrays& arrays, bool streaming) {
    return run<kKernel, kCode, T, kLayout, 64>(arrays, streaming);
  }
};
#endif

template <class Simd>
CpuKernel find_entry(Kernel kernel, Code code, Precision precision, Layout layout) {
  return with_types(precision, layout, [&]<class T, class L>(T, L) {
    return with_kernel(kernel, [&]<class K>(K) -> CpuKernel {
      if (code == Code::kView) return &Simd::template entry<K::value, Code::kView, T, L::value>;
      return &Simd::template entry<K::value, Code::kRaw, T, L::value>;
    });
  });
}

}  // namespace

std::string_view name(InstructionSet set) {
  return set == InstructionSet::kAvx512 ? "avx512"
         : set == InstructionSet::kAvx2 ? "avx2"
                                        : "baseline";
}

std::vector<InstructionSet> supported_instruction_sets() {
  std::vector sets = {InstructionSet::kBaseline};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    sets.push_back(InstructionSet::kAvx2);
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq")) {
      sets.push_back(InstructionSet::kAvx512);
    }
  }
#endif
  return sets;
}

CpuKernel cpu_kernel(Kernel kernel, Code code, Precision precision, Layout layout,
                     [[maybe_unused]] InstructionSet set) {
#ifdef __x86_64__
  if (set == InstructionSet::kAvx512) return find_entry<Avx512>(kernel, code, precision, layout);
  if (set == InstructionSet::kAvx2) return find_entry<Avx2>(kernel, code, precision, layout);
#endif
  return find_entry<Baseline>(kernel, code, precision, layout);
}

}  // namespace harrow::stream
