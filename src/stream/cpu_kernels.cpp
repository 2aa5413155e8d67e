// Compiles every CPU kernel once for each instruction set. Each entry point carries its own target
// attribute and inlines all that it calls, so no wider instruction leaks into shared code.
#include "stream/cpu_kernels.hpp"

#include "stream/raw_kernels.hpp"
#include "stream/view_kernels.hpp"

namespace harrow::stream {
namespace {

template <Kernel kKernel, Code kCode, class T, Layout kLayout, bool kStreaming>
struct Version {
  template <std::size_t kVectorBytes>
  static double run(const Arrays& arrays) {
    if constexpr (kCode == Code::kView) {
      constexpr auto kStores = kStreaming ? layout::Stores::kStreaming : layout::Stores::kCached;
      return run_view<kKernel, kVectorBytes>(triples_in<T, kLayout>(arrays), kStores);
    } else {
      return run_raw<kKernel, T, kLayout, kVectorBytes>(arrays, kStreaming);
    }
  }

  [[gnu::flatten]] static double baseline(const Arrays& arrays) { return run<16>(arrays); }
#ifdef __x86_64__
  [[gnu::flatten, gnu::target("avx2,fma")]] static double avx2(const Arrays& arrays) {
    return run<32>(arrays);
  }
  [[gnu::flatten, gnu::target("avx512f,avx512vl,avx512dq,fma")]] static double avx512(
      const Arrays& arrays) {
    return run<64>(arrays);
  }
#endif

  static CpuKernel entry([[maybe_unused]] InstructionSet set) {
#ifdef __x86_64__
    if (set == InstructionSet::kAvx512) return avx512;
    if (set == InstructionSet::kAvx2) return avx2;
#endif
    return baseline;
  }
};

template <Kernel kKernel, Code kCode, class T, Layout kLayout>
CpuKernel find_entry(layout::Stores stores, InstructionSet set) {
  // Only whole lines that are not also read gain from streaming.
  if constexpr (kLayout != Layout::kAos && !is_reduction(kKernel) && kKernel != Kernel::kNstream) {
    if (stores == layout::Stores::kStreaming)
      return Version<kKernel, kCode, T, kLayout, true>::entry(set);
  }
  return Version<kKernel, kCode, T, kLayout, false>::entry(set);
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
                     layout::Stores stores, InstructionSet set) {
  return with_types(precision, layout, [&]<class T, class L>(T, L) {
    return with_kernel(kernel, [&]<class K>(K) {
      return code == Code::kView ? find_entry<K::value, Code::kView, T, L::value>(stores, set)
                                 : find_entry<K::value, Code::kRaw, T, L::value>(stores, set);
    });
  });
}

}  // namespace harrow::stream
