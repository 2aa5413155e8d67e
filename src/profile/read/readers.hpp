// One reader for each format. `file` names the input in errors.
#pragma once

#include "harrow/profile/ensemble.hpp"
#include "profile/text.hpp"

namespace harrow::profile {

using SharedPool = std::shared_ptr<TextPool>;

inline constexpr std::string_view kReportMagic{"NVR\0", 4};
inline constexpr std::string_view kParquetMagic = "PAR1";
inline constexpr std::string_view kZstandardMagic = "\x28\xB5\x2F\xFD";

Run read_cali(std::string_view text, const std::string& file, const SharedPool& pool);
Run read_json_split(std::string_view text, const std::string& file, const SharedPool& pool);
Report read_ncu_rep(std::string_view bytes, const std::string& file, const SharedPool& pool);
Report read_ncu_csv(std::string_view text, const std::string& file, const SharedPool& pool);

/// The runs in what `Ensemble::archive` gave.
std::vector<Run> read_archive(const Table& table, const std::string& file, const SharedPool& pool);

/// Any of the others, told apart by content, and compressed by Zstandard or not.
std::variant<Run, Report> read_any(std::string_view bytes, const std::string& file,
                                   const SharedPool& pool, std::size_t max_decompressed_bytes);

/// "-" is standard input.
std::string read_file(const std::string& file);

/// Finishes launches' lists of readings, so that the last of a metric wins.
void drop_repeated_readings(Report& report);

}  // namespace harrow::profile
