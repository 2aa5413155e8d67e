// Where every match begins with a literal, the literal scan has found all possible starts. The step
// program then runs from each, in place, and the rest of the row is never read. Going through a
// row's starts in order, each is covered by the last match, is a match, has none, or is in doubt.
// Only the last sends the row on.
#include "regex/engines/literal/hit_follower.hpp"

#include <algorithm>

namespace harrow::regex {
namespace {

/// Each start may read the rest of its row, so this keeps the time linear.
constexpr std::size_t kMostStartsInRow = 24;

}  // namespace

bool HitFollower::add(std::uint32_t row, std::uint32_t start) {
  std::size_t place = starts_.size();
  if (place >= kMostStartsInRow && starts_[place - kMostStartsInRow].row == row) return false;
  // Several literals are probed at different depths, so their hits are only nearly in order.
  while (place > 0 && starts_[place - 1].at > start) --place;
  if (place > 0 && starts_[place - 1].at == start) return true;
  Start* last = starts_.extend(1);
  for (; last > starts_.data() + place; --last) *last = last[-1];
  *last = {start, row, 0};
  return true;
}

void HitFollower::give_up(std::uint32_t row) {
  while (!starts_.empty() && starts_.back().row == row) starts_.resize(starts_.size() - 1);
}

std::size_t HitFollower::answer(const Batch& batch, MatchTable& table, RowList& deferred) {
  const std::uint32_t count = starts_.size();
  if (count == 0) return 0;
  Lane* lanes = lanes_.resize(2 * starts_.size());
  for (std::uint32_t i = 0; i < count; ++i) {
    const Start start = starts_[i];
    lanes[i] = {start.at, batch.offsets[start.row + 1], i, start.row};
  }
  table.resize(count);
  std::size_t decoded_characters = 0;
  const std::size_t matches =
      follow_first_path({steps_, syntax_, batch, true, lanes + count, undecided_.assign(count, 0),
                         entries_, table, decoded_characters},
                        {lanes, count});
  for (const Lane& lane : std::span(lanes, matches)) starts_[lane.id].match_end = lane.at;
  choose_matches(table, deferred);
  return decoded_characters;
}

void HitFollower::choose_matches(MatchTable& table, RowList& deferred) {
  std::uint32_t* counts = table.counts().data();
  std::uint32_t* chosen = chosen_.resize(starts_.size());
  const std::size_t deferred_before = deferred.size();
  std::uint32_t settled_row = UINT32_MAX;
  for (std::uint32_t i = 0, covered_to = 0; i < starts_.size(); ++i) {
    const Start start = starts_[i];
    if (start.at < covered_to || start.row == settled_row) continue;
    if (start.match_end != 0) {
      *chosen++ = i;
      ++counts[start.row];
      covered_to = start.match_end;
      if (!query_.wants_all()) settled_row = start.row;
    } else if (undecided_[i] != 0) {
      chosen -= std::exchange(counts[start.row], 0);
      deferred.push_back(settled_row = start.row);
    }
  }
  if (deferred_before > 0) std::sort(deferred.data(), deferred.data() + deferred.size());
  if (chosen != chosen_.end()) table.select({chosen_.data(), chosen});
}

}  // namespace harrow::regex
