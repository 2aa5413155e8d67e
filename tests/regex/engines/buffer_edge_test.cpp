// Foreign buffers have no padding. These lie against unmapped pages, so one byte too far crashes.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "harrow/regex/pattern.hpp"
#include "support/arrays.hpp"

namespace harrow::test {
namespace {

enum class Edge : std::uint8_t { kStart, kEnd };

class FencedCopy {
 public:
  FencedCopy(const void* source, std::size_t size, Edge edge) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t usable = (size / page + 1) * page;
    mapped_ = usable + 2 * page;
    pages_ =
        static_cast<char*>(mmap(nullptr, mapped_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(pages_ + page, usable, PROT_READ | PROT_WRITE);
    data_ = pages_ + page + (edge == Edge::kEnd ? usable - size : 0);
    std::memcpy(data_, source, size);
    mprotect(pages_ + page, usable, PROT_READ);
  }
  FencedCopy(const FencedCopy&) = delete;
  FencedCopy& operator=(const FencedCopy&) = delete;
  ~FencedCopy() { munmap(pages_, mapped_); }

  const char* data() const { return data_; }

 private:
  char* pages_;
  char* data_;
  std::size_t mapped_;
};

std::string run_operations(const Pattern& pattern, const Column& column) {
  return show(pattern.contains(column)) + show(pattern.find(column)) +
         show(pattern.replace(column, R"(\g<0>!)")) + show(pattern.split(column)) +
         show(pattern.extract(column, {{0, 1}}));
}

/// The last row's length decides how near to the end the batch before it stops.
Rows rows_ending_in(std::size_t filler_rows, std::size_t last_length) {
  std::vector<std::string> rows(filler_rows, "key=" + std::string(300, 'v') + " жук 12");
  rows.push_back(std::string(last_length, 'k') + "ey=1\xE4\xB8");
  return Rows(rows);
}

TEST(BufferEdges, AreNeverCrossed) {
  const std::vector<Pattern> patterns{Pattern("(key=)"), Pattern("(?i)(key|жук)"),
                                      Pattern(R"(^(.*)=\w*)"), Pattern(R"((\w+)\b.?$)")};
  for (const Rows& rows : {rows_ending_in(0, 0), rows_ending_in(1, 59), rows_ending_in(40, 251),
                           rows_ending_in(3, 70'000), rows_ending_in(330, 1)}) {
    for (const Edge edge : {Edge::kStart, Edge::kEnd}) {
      const FencedCopy bytes(rows.bytes.data(), rows.bytes.size(), edge);
      const FencedCopy offsets(rows.offsets.data(), 4 * rows.offsets.size(), edge);
      const Column fenced(
          std::span(reinterpret_cast<const std::int32_t*>(offsets.data()), rows.offsets.size()),
          {bytes.data(), rows.bytes.size()});
      for (const Pattern& pattern : patterns) {
        const std::string expected = run_operations(pattern, rows.column());
        for (const std::string& matcher : tuning::matchers()) {
          for (const std::string& target : tuning::simd_targets()) {
            tuning::prefer_matcher(matcher);
            tuning::use_simd_target(target);
            EXPECT_TRUE(run_operations(pattern, fenced) == expected)
                << pattern.pattern() << " with " << matcher << " on " << target;
          }
        }
        tuning::prefer_matcher("");
        tuning::use_simd_target("");
      }
    }
  }
}

}  // namespace
}  // namespace harrow::test
