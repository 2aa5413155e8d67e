// Finding out which layout suits a kernel, by timing it on each.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <iostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "harrow/layout/array.hpp"
#include "harrow/layout/copy.hpp"

namespace harrow::layout {

struct LayoutTime {
  std::string layout;
  double seconds;  // the median of the rounds
  double spread;   // the range of their middle half, as a share of that
};

struct RankingOptions {
  std::size_t rounds = 15;
  std::ostream* out = &std::cout;  // null for no table
};

namespace detail {

template <class Layout>
std::string layout_name() {
  constexpr std::string_view kBefore = "Layout = ";
  constexpr std::string_view kScope = "harrow::layout::";
  const std::string_view all = __PRETTY_FUNCTION__;
  const std::size_t first = all.find(kBefore) + kBefore.size();
  std::string name(all.substr(first, std::min(all.find(';', first), all.rfind(']')) - first));
  for (std::size_t at = 0; (at = name.find(kScope)) != std::string::npos;)
    name.erase(at, kScope.size());
  return name;
}

// The compiler must then take it, and all memory, for read.
void keep(const auto& value) { asm volatile("" : : "r"(&value) : "memory"); }

template <class Layout, class Source, class Kernel>
double time_on(const Source& source, Kernel& kernel) {
  using Shape = ShapeOf<Source>;
  static_assert(!kIsWindow<Shape>, "copy a subview into an array of its own first");
  Array<typename Source::value_type, Layout, Shape> records(source.shape());
  copy(source, records, {.threads = 1, .stores = Stores::kCached});
  const auto view = records.view();
  keep(view);
  const auto start = std::chrono::steady_clock::now();
  if constexpr (std::is_void_v<decltype(kernel(view))>) {
    kernel(view);
    keep(view);
  } else {
    keep(kernel(view));
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline void print_ranking(const std::vector<LayoutTime>& ranking, std::ostream& out) {
  for (const auto& [layout, seconds, spread] : ranking) {
    char figures[96];
    std::snprintf(figures, sizeof figures, "%10.3f ms  +-%2.0f%%  %6.2fx  ", 1e3 * seconds,
                  50 * spread, seconds / ranking[0].seconds);
    out << figures << layout << '\n';
  }
}

}  // namespace detail

// Times kernel(view) on each layout, prints the ranking, and returns it with the fastest first.
// Each call gets a fresh copy of the records. The layouts take turns, so that noise falls on all
// alike.
template <class... Layouts, class Records, class Kernel>
std::vector<LayoutTime> rank_layouts(const Records& records, Kernel kernel,
                                     RankingOptions options = {}) {
  const auto source = records.view();
  const std::size_t rounds = std::max<std::size_t>(options.rounds, 1);
  std::vector<std::vector<double>> times(sizeof...(Layouts));
  for (std::size_t round = 0; round < rounds; ++round) {
    std::size_t next = 0;
    (times[next++].push_back(detail::time_on<Layouts>(source, kernel)), ...);
  }
  std::vector<LayoutTime> ranking;
  for (const std::string& name : {detail::layout_name<Layouts>()...}) {
    std::vector<double>& own = times[ranking.size()];
    std::ranges::sort(own);
    const double median = own[rounds / 2];
    ranking.push_back({name, median, (own[3 * rounds / 4] - own[rounds / 4]) / median});
  }
  std::ranges::sort(ranking, {}, &LayoutTime::seconds);
  if (options.out != nullptr) detail::print_ranking(ranking, *options.out);
  return ranking;
}

}  // namespace harrow::layout
