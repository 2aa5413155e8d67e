// Threads share one compiled object from its first use, when its plans are still to be built.
// `make tsan` runs this under ThreadSanitizer.
#include <gmock/gmock.h>

#include <functional>
#include <latch>
#include <random>
#include <thread>

#include "fields/exported.hpp"
#include "harrow/regex/grok.hpp"
#include "harrow/regex/pattern_set.hpp"
#include "support/arrays.hpp"

namespace harrow {
namespace {

/// Each call has a copy of the same compiled object, and returns the bytes of its result.
using Calls = std::vector<std::function<std::string(const Column&)>>;

void append_bits(std::string& bytes, const void* bits, std::int64_t count) {
  const auto* first = static_cast<const char*>(bits);
  bytes.append(first, count / 8);
  if (count % 8 != 0) bytes += static_cast<char>(first[count / 8] & ((1 << count % 8) - 1));
}

void append_buffers(std::string& bytes, const ArrowSchema& schema, const ArrowArray& array) {
  const std::string_view format = schema.format;
  const auto append = [&](int buffer, std::int64_t size) {
    if (size > 0) bytes.append(static_cast<const char*>(array.buffers[buffer]), size);
  };
  bytes.append(format).append(std::to_string(array.null_count));
  if (array.null_count != 0) append_bits(bytes, array.buffers[0], array.length);
  if (format == "b") {
    append_bits(bytes, array.buffers[1], array.length);
  } else if (format == "i" || format == "l") {
    append(1, array.length * (format == "i" ? 4 : 8));
  } else if (format == "u" || format == "+l") {
    append(1, (array.length + 1) * 4);
    if (format == "u") append(2, static_cast<const std::int32_t*>(array.buffers[1])[array.length]);
  } else {
    EXPECT_EQ(format, "+s");
  }
  for (std::int64_t i = 0; i < array.n_children; ++i) {
    append_buffers(bytes, *schema.children[i], *array.children[i]);
  }
}

std::string bytes_of(const auto& result) {
  fields::Exported exported;
  result.export_to(exported.schema, exported.array);
  std::string bytes;
  append_buffers(bytes, exported.schema, exported.array);
  return bytes;
}

Calls calls_of(const Pattern& p) {
  return {[p](const Column& c) { return bytes_of(p.contains(c)); },
          [p](const Column& c) { return bytes_of(p.extract(c)); },
          [p](const Column& c) { return bytes_of(p.count(c)); },
          [p](const Column& c) { return bytes_of(p.replace(c, "<\\1>")); },
          [p](const Column& c) { return bytes_of(p.match(c)); },
          [p](const Column& c) { return bytes_of(p.fullmatch(c)); },
          [p](const Column& c) { return bytes_of(p.find(c)); },
          [p](const Column& c) { return bytes_of(p.findall(c)); },
          [p](const Column& c) { return bytes_of(p.extract_all(c)); },
          [p](const Column& c) { return bytes_of(p.spans(c)); },
          [p](const Column& c) { return bytes_of(p.split(c)); },
          [p](const Column& c) { return bytes_of(p.rsplit(c, {.maxsplit = 1, .expand = true})); },
          [p](const Column&) {
            const std::string text = p.explain("extract");
            return text.substr(text.find("matchers"));  // after the number of threads
          }};
}

Calls calls_of_a_set() {
  const PatternSet s({{"ERROR (\\d+)"}, {"caf(é)", kIgnoreCase}, {R"(\b(\d)\1)"}, {"(\\w+)@\\w+"}});
  return {[s](const Column& c) { return bytes_of(s.first(c)); },
          [s](const Column& c) { return bytes_of(s.which(c)); },
          [s](const Column& c) { return bytes_of(s.extract(c)); },
          [s](const Column& c) { return bytes_of(s.spans(c)); },
          [s](const Column& c) { return bytes_of(s.replace(c, {"<\\1>"})); }};
}

Calls calls_of_an_extractor() {
  return {[e = Grok().compile("%{WORD:word} %{INT:number:int}")](const Column& c) {
    std::string bytes;
    for (const auto& field : e.extract(c).columns) {
      bytes += std::visit([](const auto& values) { return bytes_of(values); }, field);
    }
    return bytes;
  }};
}

test::Rows generated_rows(std::size_t bytes) {
  constexpr std::string_view kWords[] = {"ERROR 404", "Café", "ann@example", "1123",
                                         "seed",      "中文", "a-b",         "............"};
  std::minstd_rand random(1);
  std::vector<std::string> rows;
  for (std::size_t total = 0; total < bytes; total += rows.back().size()) {
    std::string& row = rows.emplace_back();
    for (std::size_t i = random() % 20; i > 0; --i) {
      row.append(kWords[random() % std::size(kWords)]) += ' ';
    }
  }
  return test::Rows(rows);
}

std::vector<std::string> results_alone(const Calls& calls, const Column& column) {
  set_threads(1);
  std::vector<std::string> results;
  for (const auto& call : calls) results.push_back(call(column));
  return results;
}

/// Each caller makes every call. Two start at each place, to meet in the same plan.
void expect_results_together(const Calls& calls, const Column& column,
                             const std::vector<std::string>& wanted, std::size_t callers) {
  std::latch start(static_cast<std::ptrdiff_t>(callers));
  std::vector<std::jthread> running;
  running.reserve(callers);
  for (std::size_t caller = 0; caller < callers; ++caller) {
    running.emplace_back([&, caller] {
      start.arrive_and_wait();
      for (std::size_t turn = 0; turn < calls.size(); ++turn) {
        const std::size_t i = (caller / 2 + turn) % calls.size();
        EXPECT_TRUE(calls[i](column) == wanted[i])
            << "call " << i << ", " << threads() << " threads";
      }
    });
  }
}

class Threads : public testing::TestWithParam<std::function<Calls()>> {
  void TearDown() override {
    set_threads(0);
    tuning::prefer_matcher("");
  }
};

TEST_P(Threads, ShareItFromItsFirstUseWithEachMatcher) {
  const test::Rows rows = generated_rows(4 << 10);
  std::vector<std::string> matchers = tuning::matchers();
  matchers.emplace_back();
  for (const std::string& matcher : matchers) {
    SCOPED_TRACE(matcher);
    tuning::prefer_matcher(matcher);
    const auto wanted = results_alone(GetParam()(), rows.column());
    expect_results_together(GetParam()(), rows.column(), wanted, 8);
  }
}

TEST_P(Threads, GiveTheSameBytesForAnyNumberInThePool) {
  // The pool gets no range of under 128 KiB.
  const test::Rows rows = generated_rows(800 << 10);
  const auto wanted = results_alone(GetParam()(), rows.column());
  for (const std::size_t count : {2, 3, 16}) {
    set_threads(count);
    expect_results_together(GetParam()(), rows.column(), wanted, 2);
  }
}

std::function<Calls()> pattern(const char* text) {
  return [text] { return calls_of(Pattern(text)); };
}

INSTANTIATE_TEST_SUITE_P(Pattern, Threads,
                         testing::Values(pattern("(ERROR|seed)"), pattern("(\\w+)@(\\w+)"),
                                         pattern("(?i)(?<=[é\\d] )(\\pL+|\\d+?)\\b"),
                                         pattern("(\\d)\\1")));
INSTANTIATE_TEST_SUITE_P(Set, Threads, testing::Values(calls_of_a_set));
INSTANTIATE_TEST_SUITE_P(Extractor, Threads, testing::Values(calls_of_an_extractor));

}  // namespace
}  // namespace harrow
