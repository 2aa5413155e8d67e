#pragma once

#include <memory>
#include <optional>

#include "regex/engines/backtrack/growing_scratch.hpp"
#include "regex/sets/candidates.hpp"
#include "regex/sets/set_program.hpp"

namespace harrow::regex {

/// Matches the members of a set in documents, at their hits and not over whole rows.
class HitVerifier {
 public:
  using Search = Backtracker<PlainText, GrowingScratch>;
  /// Takes a row and a match in it, in the row's own positions. Returns whether more are wanted.
  using Found = std::function<bool(std::uint32_t, Span, const Search&)>;

  /// Whether the batch's rows are long enough to gain by it.
  static bool suits(const columns::Batch& batch);

  HitVerifier(const SetProgram& set, const SelectorTables& selector, const Candidates& candidates,
              Form form);

  /// The candidates must have been found in it, with their positions.
  void begin_batch(const columns::Batch& batch);
  /// Returns false, having found nothing, if the member's own matchers would be faster.
  bool verify(std::uint32_t member, std::span<const std::uint32_t> rows, const Found& found);

 private:
  struct Member {
    Member(const Program& program, Form form);

    const Plan& plan;
    bool has_atoms_inside;
    std::uint32_t digit_run;
    std::optional<Machine> machine;
  };
  /// A match of the member has one of the bytes from `first` to `last`.
  struct Hit {
    std::uint32_t first;
    std::uint32_t last;
  };
  struct DigitRun {
    Hit bytes;
    std::uint32_t digits;
  };
  /// The starts that are worth a try, in the row's own positions.
  struct Starts {
    std::uint32_t row;
    std::uint32_t first;
    std::uint32_t last;
  };

  const std::vector<DigitRun>& digit_runs();
  bool list_hits(std::uint32_t index, const Member& member, std::size_t most);
  bool list_starts(const Member& member, std::span<const std::uint32_t> rows, std::int64_t budget);
  void search(std::uint32_t index, const Machine& machine, const Found& found);

  const SetProgram& set_;
  const SelectorTables& selector_;
  const Candidates& candidates_;
  Form form_;
  std::vector<std::unique_ptr<Member>> members_;
  columns::Batch batch_;
  bool has_digit_runs_ = false;
  std::vector<DigitRun> digit_runs_;
  std::vector<Hit> hits_;
  std::vector<Starts> starts_;
  GrowingScratch scratch_;
};

}  // namespace harrow::regex
