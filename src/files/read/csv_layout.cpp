#include "files/read/csv_layout.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "files/io/errors.hpp"
#include "files/io/notices.hpp"
#include "files/values/csv_records.hpp"
#include "files/values/unique_names.hpp"

namespace harrow::files {
namespace {

constexpr std::string_view kDelimiters = ",\t;|";
constexpr std::size_t kRecordsSampled = 200;
constexpr std::size_t kMostTitles = 50;

struct SampledRecord {
  std::vector<CsvCell> cells;
  std::size_t end = 0;  // in the sample
  std::size_t filled = 0;
};

/// The sample as one delimiter cuts it, and the record that is taken for its header.
struct Reading {
  Reading(std::string_view sample, bool is_all, char delimiter, const CsvDialect& quoting)
      : dialect{delimiter, quoting.quote, quoting.escape} {
    CsvRecord record;
    for (std::size_t at = 0; at < sample.size() && records.size() < kRecordsSampled;) {
      if (record.read(sample.substr(at), dialect, is_all) != CsvRecord::Outcome::kWhole) break;
      at += record.bytes;
      const std::size_t blank = std::ranges::count_if(record.cells, &CsvCell::is_blank);
      if (blank < record.cells.size())
        records.push_back({record.cells, at, record.cells.size() - blank});
    }
  }

  std::size_t width() const { return records[header].cells.size(); }

  /// How many records from the header on are as wide as it.
  std::size_t agreeing() const {
    return std::count_if(records.begin() + header, records.end(), [&](const SampledRecord& record) {
      return record.cells.size() == width();
    });
  }

  bool is_regular() const {
    return 2 * agreeing() > records.size() - header && (header == 0 || agreeing() > 1);
  }

  /// Whether it is a table from its first line on, though rows may leave their last cells out.
  bool needs_no_title() const {
    return std::ranges::all_of(records, [&](const SampledRecord& record) {
      return record.cells.size() > 1 && record.cells.size() <= records[0].cells.size();
    });
  }

  /// Makes the first record that `is_header` the header, if all above it can pass for titles.
  bool find_header(auto is_header) {
    std::size_t most_filled = 0;
    for (header = 0; header < std::min(records.size(), kMostTitles); ++header) {
      const SampledRecord& record = records[header];
      if ((most_filled <= 1 || most_filled < record.filled) && is_header(record)) return true;
      most_filled = std::max(most_filled, record.filled);
    }
    header = 0;
    return false;
  }

  std::size_t commonest_width() const {
    std::map<std::size_t, std::size_t> counts;
    for (const SampledRecord& record : records) ++counts[record.cells.size()];
    const auto count_then_width = [](const auto& entry) {
      return std::pair(entry.second, entry.first);
    };
    return std::ranges::max_element(counts, {}, count_then_width)->first;
  }

  CsvDialect dialect;
  std::vector<SampledRecord> records;  // those that are not blank
  std::size_t header = 0;
};

Reading* by_column_name(std::span<Reading> readings, const std::string& column) {
  const auto merit = [](const Reading& r) { return std::pair(r.is_regular(), r.width()); };
  Reading* best = nullptr;
  for (Reading& reading : readings) {
    const auto names_column = [&](const SampledRecord& record) {
      return std::ranges::any_of(record.cells, [&](const CsvCell& cell) {
        return is_same_name(cell.value(reading.dialect), column);
      });
    };
    if (reading.find_header(names_column) && (!best || merit(reading) > merit(*best)))
      best = &reading;
  }
  return best;
}

Reading* by_shape(std::span<Reading> readings, const ReadOptions& options,
                  const std::string& name) {
  const bool may_have_titles = std::ranges::none_of(readings, &Reading::needs_no_title);
  Reading* best = nullptr;
  for (Reading& reading : readings) {
    if (options.has_header && (may_have_titles || reading.needs_no_title())) {
      const std::size_t width = reading.commonest_width();
      reading.find_header([&](const SampledRecord& record) {
        return record.cells.size() >= width && record.filled > 1;
      });
      if (!reading.is_regular()) reading.header = 0;
    }
    if (reading.width() < 2) continue;
    if (!options.has_header && best && reading.agreeing() == best->agreeing()) {
      fail(name, std::string("both '") + best->dialect.delimiter + "' and '" +
                     reading.dialect.delimiter + "' could part its cells: give --delimiter");
    }
    if (!best || reading.agreeing() > best->agreeing()) best = &reading;
  }
  return best ? best : readings.data();
}

std::vector<std::string> column_names(const Reading& reading, bool has_header) {
  // Delimiters at the end of every line make no column.
  std::size_t width = 1;
  for (const SampledRecord& record : std::span(reading.records).subspan(reading.header)) {
    const std::size_t most = has_header ? reading.width() : record.cells.size();
    for (std::size_t i = width; i < std::min(most, record.cells.size()); ++i) {
      if (!has_header || !record.cells[i].is_blank()) width = i + 1;
    }
  }
  std::vector<std::string> names;
  UniqueNames unique;
  for (std::size_t i = 0; i < width; ++i) {
    const std::string stem =
        has_header ? std::string(trimmed_name(
                         reading.records[reading.header].cells[i].value(reading.dialect)))
                   : "column" + std::to_string(i + 1);
    names.push_back(unique.take(stem));
  }
  return names;
}

}  // namespace

std::optional<CsvLayout> find_csv_layout(std::string_view sample, bool is_all,
                                         const ReadOptions& options, const std::string& file_name) {
  std::vector<Reading> readings;
  // The first is the one that stands where nothing speaks for another.
  readings.emplace_back(sample, is_all, options.delimiter.value_or(kNoDelimiter), options.quoting);
  for (const char delimiter : options.delimiter ? "" : kDelimiters) {
    readings.emplace_back(sample, is_all, delimiter, options.quoting);
  }
  std::erase_if(readings, [](const Reading& reading) { return reading.records.empty(); });
  if (readings.empty()) return {};

  const Reading* chosen = nullptr;
  if (!options.columns.empty() && options.has_header)
    chosen = by_column_name(readings, options.columns[0]);
  if (chosen == nullptr) chosen = by_shape(readings, options, file_name);
  if (options.columns.empty() && !options.wants_every_string && options.has_header &&
      options.skip_rows == 0 && chosen->width() == 1 && chosen->records.size() > 1 &&
      sample.find_first_of("\r\n", chosen->records[0].end) == chosen->records[0].end) {
    notify(
        file_name,
        "its first line is taken for the header: if it is a title, give --column or --skip-rows");
  }
  return CsvLayout{
      .dialect = chosen->dialect,
      .names = column_names(*chosen, options.has_header),
      .bytes_before_rows = options.has_header ? chosen->records[chosen->header].end : 0,
      .titles = chosen->header,
      .may_be_one_column = !options.delimiter && chosen->header > 0 &&
                           chosen->dialect.delimiter != ',' &&
                           chosen->records[0].cells.size() == 1};
}

}  // namespace harrow::files
