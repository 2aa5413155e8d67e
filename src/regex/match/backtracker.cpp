// The backtracker on the host, where its scratch grows as needed.
#include <array>

#include "regex/match/matcher.hpp"
#include "regex/match/path_search_routines.hpp"

namespace harrow::regex {
namespace {

class GrowingScratch {
 public:
  static constexpr std::size_t kSpareMarkWords = 16;

  bool reserve_frames(std::size_t count) { return count <= frames_.size() || grow(frames_, count); }
  bool reserve(Area area, std::size_t count) {
    return count <= of(area).size() || grow(of(area), count);
  }
  Frame& frame(std::size_t index) { return frames_[index]; }
  std::uint32_t& word(Area area, std::size_t index) { return of(area)[index]; }

 private:
  columns::Buffer<std::uint32_t>& of(Area area) { return areas_[static_cast<std::size_t>(area)]; }

  template <class T>
  static bool grow(columns::Buffer<T>& buffer, std::size_t count) {
    if (count > kMostScratchBytes / sizeof(T)) return false;
    buffer.resize(count + 256);
    return true;
  }

  columns::Buffer<Frame> frames_;
  std::array<columns::Buffer<std::uint32_t>, 4> areas_;
};

class Backtracker final : public Matcher {
 public:
  Backtracker(const Plan& plan, const Query& query)
      : machine_(plan.machine(kInPlace)), query_(query), search_(machine_, scratch_) {
    scratch_.reserve(Area::kSlots, 2 * machine_.slot_count);
  }

  Outcome run(const Batch& batch, MatchTable& table, RowList& /*deferred*/) override {
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      const std::uint32_t begin = batch.offsets[row];
      const PlainText text{batch.text + begin, batch.offsets[row + 1] - begin};
      const Trouble trouble = search_.search(text, [&](std::uint32_t start, std::uint32_t end) {
        table.add_match(row, {begin + start, begin + end});
        record_groups(begin, table);
        return query_.wants_all();
      });
      if (trouble != Trouble::kNone) throw RowTrouble(trouble, row);
    }
    return Outcome::kAnswered;
  }

 private:
  void record_groups(std::uint32_t begin, MatchTable& table) const {
    for (const std::uint32_t group : query_.groups) {
      if (search_.slot(2 * group + 1) == kUnset) continue;
      table.spans(table.column_of(group))[table.size() - 1] =
          Span{begin + search_.slot(2 * group), begin + search_.slot(2 * group + 1)};
    }
  }

  Machine machine_;
  const Query& query_;
  GrowingScratch scratch_;
  PathSearch<PlainText, GrowingScratch> search_;
};

}  // namespace

std::unique_ptr<Matcher> make_backtracker(const Plan& plan, const Query& query) {
  return std::make_unique<Backtracker>(plan, query);
}

}  // namespace harrow::regex
