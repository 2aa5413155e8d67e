#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "harrow/layout/array.hpp"
#include "stream/device.hpp"
#include "stream/host.hpp"
#include "stream/team.hpp"

namespace harrow::stream {
namespace {

// Shares and chunks begin on a multiple of this, so on a tile and a cache line.
constexpr std::size_t kGranule = 64;
// Sums move on to double after this many elements, before float loses the small terms.
constexpr std::size_t kChunk = std::size_t{1} << 16;

template <class T, Layout kLayout>
class CpuWorkload : public Workload {
 public:
  CpuWorkload(const Problem& problem, Team& team, InstructionSet set, layout::Stores stores)
      : precision_(problem.precision),
        team_(team),
        set_(set),
        stores_(layout::detail::should_stream(stores, problem.elements * sizeof(T))
                    ? layout::Stores::kStreaming
                    : layout::Stores::kCached),
        triples_(problem.elements, {}, layout::Contents::kUninitialized),
        sums_(team.size()) {}

  void reset() override {
    team_.run([&](std::size_t member) {
      for (auto triple : triples_in<T, kLayout>(part(first_of(member), first_of(member + 1)))) {
        triple = {static_cast<T>(kStartA), static_cast<T>(kStartB), static_cast<T>(kStartC)};
      }
    });
  }

  double run(Kernel kernel, Code code, std::size_t times) override {
    const CpuKernel function = cpu_kernel(kernel, code, precision_, kLayout, stores_, set_);
    const std::size_t chunk = is_reduction(kernel) ? kChunk : triples_.size();
    team_.run([&](std::size_t member) {
      const std::size_t last = first_of(member + 1);
      double sum = 0;
      // A share of several chunks is walked whole each time, so that repeats find it no warmer.
      const bool one_chunk = last - first_of(member) <= chunk;
      for (std::size_t pass = 0; pass < (one_chunk ? 1 : times); ++pass) {
        sum = 0;
        for (std::size_t first = first_of(member); first < last; first += chunk) {
          sum +=
              repeat(function, part(first, std::min(first + chunk, last)), one_chunk ? times : 1);
        }
      }
      sums_[member] = sum;
    });
    double total = 0;
    for (const double sum : sums_) total += sum;
    return total;
  }

  Triple<Spread> inspect() override {
    Triple<Spread> spreads;
    include_all(spreads, triples_.view());
    return spreads;
  }

 private:
  static double repeat(CpuKernel function, const Arrays& arrays, std::size_t times) {
    for (; times > 1; --times) function(arrays);
    return function(arrays);
  }

  std::size_t first_of(std::size_t member) const {
    const std::size_t granules = (triples_.size() + kGranule - 1) / kGranule;
    return std::min(granules * member / team_.size() * kGranule, triples_.size());
  }

  Arrays part(std::size_t first, std::size_t last) {
    Arrays arrays = arrays_of(triples_.view());
    for (std::byte*& block : arrays.blocks) {
      if (block != nullptr) block += first * (kLayout == Layout::kSoa ? 1 : 3) * sizeof(T);
    }
    arrays.size = last - first;
    return arrays;
  }

  Precision precision_;
  Team& team_;
  InstructionSet set_;
  layout::Stores stores_;
  layout::Array<Triple<T>, LayoutType<kLayout>, layout::Line, PageAllocator> triples_;
  std::vector<double> sums_;
};

class CpuDevice : public Device {
 public:
  CpuDevice(std::size_t threads, InstructionSet set, layout::Stores stores)
      : team_(threads), set_(set), stores_(stores) {}

  std::string description() const override {
    return fmt::format("{}, {} thread{}, {}", processor_name(), team_.size(),
                       team_.size() == 1 ? "" : "s", name(set_));
  }

  std::size_t cache_bytes() const override { return team_.size() * first_cache_bytes() * 3 / 4; }

  std::unique_ptr<Workload> allocate(const Problem& problem) override {
    require_memory(problem, available_memory(), "memory");
    return with_types(problem.precision, problem.layout,
                      [&]<class T, class L>(T, L) -> std::unique_ptr<Workload> {
                        return std::make_unique<CpuWorkload<T, L::value>>(problem, team_, set_,
                                                                          stores_);
                      });
  }

 private:
  Team team_;
  InstructionSet set_;
  layout::Stores stores_;
};

}  // namespace

std::unique_ptr<Device> open_cpu(const CpuSettings& settings) {
  const std::vector<InstructionSet> supported = supported_instruction_sets();
  const InstructionSet set = settings.instruction_set.value_or(supported.back());
  if (set > supported.back()) {
    throw std::runtime_error(fmt::format("this processor does not have {}", name(set)));
  }
  const std::size_t threads = settings.threads == 0 ? usable_processors() : settings.threads;
  return std::make_unique<CpuDevice>(threads, set, settings.stores);
}

}  // namespace harrow::stream
