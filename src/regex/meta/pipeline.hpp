#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "regex/meta/choice.hpp"
#include "regex/meta/long_rows.hpp"
#include "regex/meta/stray_marks.hpp"

namespace harrow::regex {

/// Leaves a method out for a number of batches, which grows with each bad one in a row. A single
/// one costs nothing.
struct Backoff {
  bool is_paused() {
    if (pause == 0) return false;
    --pause;
    return true;
  }
  bool did_well() const { return pause == 0 && last_pause == 0; }
  void judge(bool was_good, std::size_t longest) {
    pause = was_good ? 0 : last_pause;
    last_pause = was_good ? 0 : std::min(longest, 3 * pause + 1);
  }

  std::size_t pause = 0;  // batches to let pass
  std::size_t last_pause = 0;
};

/// One thread's matchers. The rows that one defers are copied together and go to the next, and a
/// matcher that does badly on this text is left out for a while.
class Pipeline {
 public:
  explicit Pipeline(const Choice& choice);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  /// The size that the next batch should have.
  std::size_t batch_bytes() const;
  /// Answers for every row. The table is valid until the next call.
  MatchTable& run(const Batch& batch);
  /// Likewise, but takes a long row whole.
  MatchTable& run_uncut(const Batch& batch);

 private:
  struct Station {
    Pick pick;
    MatchTable table;
    std::unique_ptr<Matcher> matcher;  // made when rows first reach it
    RowList deferred;
    columns::BatchSelection deferred_batch;
    Backoff backoff;
  };
  struct Skimming;

  std::size_t station_batch_bytes() const;
  MatchTable& skim(const Batch& batch);
  void read_deferred_rows(const Batch& batch);
  MatchTable& run_unskimmed(const Batch& batch);
  MatchTable& run_from(std::size_t index, const Batch& batch);
  static Outcome run_matcher(Station& station, const Batch& batch);
  bool is_ready(Station& station) const;
  void judge(Station& station, bool did_well) const;

  const Choice& choice_;
  std::vector<Station> stations_;
  std::unique_ptr<Skimming> skimming_;
  std::unique_ptr<LongRowSearch> long_rows_;
  std::unique_ptr<StrayMarkSearch> stray_marks_;
  bool reads_little_ = false;  // of the last batch
  bool saw_no_marks_ = false;  // in the rows of the latest station to finish
};

}  // namespace harrow::regex
