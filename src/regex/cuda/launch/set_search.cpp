#include "regex/cuda/launch/set_search.hpp"

#include <algorithm>
#include <cstring>

#include "regex/cuda/launch/results.hpp"

namespace harrow::regex::cuda {
namespace {

using Kind = SetOperation::Kind;

/// A `place` function that packs many small tables into one upload. It runs once to measure them,
/// and again once their address on the device is known.
struct Packer {
  template <class Values>
  const typename Values::value_type* operator()(const Values& values) {
    const std::size_t at =
        std::exchange(size, size + (std::span(values).size_bytes() + 15) / 16 * 16);
    if (base == nullptr || values.empty()) return nullptr;
    bytes.resize(size);
    std::memcpy(bytes.data() + at, values.data(), std::span(values).size_bytes());
    return reinterpret_cast<const typename Values::value_type*>(base + at);
  }

  const std::uint8_t* base = nullptr;
  std::size_t size = 0;
  std::vector<std::uint8_t> bytes;
};

class SetSearch {
 public:
  SetSearch(const Stream& stream, const SetProgram& set, const SetOperation& operation)
      : stream_(stream), set_(set), operation_(operation) {
    Packer measure;
    place_tables(measure);
    tables_ = stream.allocate<std::uint8_t>(measure.size);
    Packer packer{tables_.data()};
    place_tables(packer);
    stream.upload_to(tables_.data(), packer.bytes.data(), packer.bytes.size());
  }

  DeviceArray run(const SurveyedRows& rows) {
    if (operation_.kind >= Kind::kContains) return count(rows);
    DeviceMatches matches = match(rows);
    if (kernel_.lists_hits) stream_.for_each(rows.count, SortHits{matches.view});
    if (operation_.kind == Kind::kReplace) {
      if (kernel_.lists_hits) matches = merge_hits(rows, matches.view);
      Recipe recipe{.kind = Recipe::Kind::kReplaced, .templates = operation_.templates};
      return write_result(stream_, recipe, operation_.result, rows, std::move(matches));
    }
    const DeviceStage stage(stream_, "write", rows.text_bytes(), rows.count);
    DeviceArray result(operation_.result, stream_.backend());
    if (operation_.kind == Kind::kFirst) {
      write_first(matches, result);
    } else if (operation_.kind == Kind::kExtract) {
      write_groups(rows, matches, result);
    } else {
      write_lists(rows, matches, result);
    }
    return result;
  }

 private:
  void place_tables(Packer& place) {
    const Form form =
        operation_.query.kind == SetQuery::Kind::kFirst || operation_.kind == Kind::kWhich
            ? Form::kAnywhere
        : operation_.query.groups.empty() ? Form::kWithoutGroups
                                          : Form::kWithGroups;
    std::vector<CounterMachine> machines;
    machines.reserve(set_.size());
    for (std::uint32_t member = 0; member < set_.size(); ++member)
      machines.push_back(member_machine(set_[member].plan(form), place));
    counts_ = std::ranges::any_of(
        machines, [](const CounterMachine& machine) { return machine.main.size > 0; });
    kernel_.machines = place(machines);
    kernel_.member_count = set_.size();
    kernel_.selector = set_.selector().view(place);
    kernel_.groups = place(operation_.query.groups);
    kernel_.is_leftmost = operation_.query.kind == SetQuery::Kind::kLeftmost;
    kernel_.lists_hits = operation_.query.kind == SetQuery::Kind::kHits;
    kernel_.after_empty = set_.semantics().after_empty;
    kernel_.drops_empty_after_match = set_.semantics().dropped.after_match;
    kernel_.most = operation_.query.most;
  }

  DeviceMatches match(const SurveyedRows& rows) {
    const DeviceStage stage(stream_, "backtracker", rows.text_bytes(), rows.count);
    DeviceMatches matches{.counts = stream_.filled<std::uint32_t>(rows.count)};
    matches.view = {.counts = matches.counts.data(),
                    .columns = static_cast<std::uint32_t>(operation_.query.groups.size() + 1)};
    const bool is_by_row = operation_.kind == Kind::kFirst || operation_.kind == Kind::kExtract;
    if (is_by_row) {
      matches.allocate_by_row(stream_, rows.count);
    } else {
      run_pass(rows, Pass::kCount, matches.view);
      matches.allocate_by_match(stream_, rows.count);
    }
    allocate_members(matches);
    run_pass(rows, is_by_row ? Pass::kFirstSpan : Pass::kAllSpans, matches.view);
    return matches;
  }

  /// For the operations that need no spans.
  DeviceArray count(const SurveyedRows& rows) {
    const DeviceStage stage(stream_, "backtracker", rows.text_bytes(), rows.count);
    DeviceArray result(operation_.result, stream_.backend());
    result.size = rows.count;
    auto counts = stream_.filled<std::uint32_t>(rows.count);
    if (operation_.kind == Kind::kCountEach) {
      stream_.for_each(rows.count,
                       SizeCountLists{rows.is_valid, kernel_.member_count, counts.data()});
      Offsets lists = stream_.offsets_of(counts.data(), rows.count);
      DeviceArray& items = result.children[0];
      items.values = stream_.filled<std::uint32_t>(items.size = lists.total);
      result.offsets = std::move(lists.buffer);
      kernel_.member_counts = items.values.as<std::uint32_t>();
      kernel_.count_lists = result.offsets.as<std::uint64_t>();
    }
    const bool is_presence = operation_.kind == Kind::kContains;
    run_pass(rows, is_presence ? Pass::kPresence : Pass::kCount, {.counts = counts.data()});
    if (is_presence) result.values = pack_bits(stream_, rows.count, NonZero{counts.data()});
    if (operation_.kind == Kind::kCount) result.values = std::move(counts);
    if (rows.is_valid.bytes != nullptr)
      result.validity = pack_bits(stream_, rows.count, rows.is_valid);
    return result;
  }

  void allocate_members(DeviceMatches& matches) const {
    matches.members = stream_.filled<std::uint32_t>(matches.view.slots);
    matches.view.members = matches.members.data();
  }

  DeviceMatches merge_hits(const SurveyedRows& rows, const Matches& hits) const {
    DeviceMatches merged{.counts = stream_.allocate<std::uint32_t>(rows.count)};
    merged.view = {.counts = merged.counts.data(), .columns = hits.columns};
    stream_.for_each(rows.count, MergeHits{{hits, operation_.whole_column}, merged.view.counts});
    merged.allocate_by_match(stream_, rows.count);
    allocate_members(merged);
    stream_.for_each(hits.slots, KeepMatches{hits, merged.view, false});
    return merged;
  }

  void run_pass(const SurveyedRows& rows, Pass pass, const Matches& matches) {
    const std::uint32_t bit_words = SetLaunch::bit_words(kernel_.selector.atom_count, set_.size());
    with_growing_scratch(
        stream_, {.rows = rows, .items = {nullptr, rows.count}, .pass = pass, .matches = matches},
        false,
        [&](Items items, const std::optional<ScratchLaunch>& outgrown) {
          return stream_.planner().pattern_set(items.count, bit_words, outgrown);
        },
        [&](const Search& search, const ScratchLaunch& launch, std::uint32_t* scratch,
            std::uint32_t* out_of_steps) {
          static_cast<Search&>(kernel_) = search;
          kernel_.scratch = scratch;
          kernel_.words = launch.words;
          kernel_.threads = launch.threads;
          kernel_.first_row_out_of_steps = out_of_steps;
          if (counts_) {
            stream_.launch(MatchSet<true>{kernel_}, launch.shape);
          } else {
            stream_.launch(MatchSet<false>{kernel_}, launch.shape);
          }
        });
  }

  void mark_matching_rows(const DeviceMatches& matches, DeviceArray& array) const {
    array.size = matches.view.slots;
    array.validity = pack_bits(stream_, array.size, NonZero{matches.view.counts});
  }

  void write_first(DeviceMatches& matches, DeviceArray& integers) const {
    mark_matching_rows(matches, integers);
    integers.values = std::move(matches.members);
  }

  void write_groups(const SurveyedRows& rows, DeviceMatches& matches, DeviceArray& result) const {
    DeviceArray& lists = result.children[1];
    const auto counts = stream_.allocate<std::uint32_t>(rows.count);
    stream_.for_each(rows.count, CountMemberGroups{matches.view, kernel_.machines, counts.data()});
    Offsets offsets = stream_.offsets_of(counts.data(), rows.count);
    const PieceList pieces(stream_, offsets.total, Source::of(rows));
    stream_.for_each(rows.count,
                     CutGroupLists{{rows, matches.view, pieces.view()}, offsets.buffer.data()});
    pieces.gather_with_nulls(lists.children[0]);
    lists.offsets = std::move(offsets.buffer);
    mark_matching_rows(matches, lists);
    mark_matching_rows(matches, result);
    write_first(matches, result.children[0]);
  }

  void write_lists(const SurveyedRows& rows, DeviceMatches& matches, DeviceArray& result) const {
    DeviceArray& items = result.children[0];
    DeviceArray& members = operation_.kind == Kind::kSpans ? items.children[0] : items;
    if (operation_.kind == Kind::kSpans)
      write_positions(stream_, rows, matches.view, items.children[1], items.children[2]);
    members.size = items.size = matches.view.slots;
    members.values = std::move(matches.members);
    result.size = rows.count;
    result.offsets = std::move(matches.first);
    if (rows.is_valid.bytes != nullptr)
      result.validity = pack_bits(stream_, rows.count, rows.is_valid);
  }

  const Stream& stream_;
  const SetProgram& set_;
  const SetOperation& operation_;
  DeviceBuffer<std::uint8_t> tables_;
  SetLaunch kernel_{};
  bool counts_ = false;
};

}  // namespace

DeviceWorker make_set_worker(const Stream& stream, const SetProgram& set,
                             const SetOperation& operation) {
  return [search = std::make_shared<SetSearch>(stream, set, operation)](const SurveyedRows& rows) {
    return search->run(rows);
  };
}

}  // namespace harrow::regex::cuda
