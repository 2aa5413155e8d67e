#pragma once

#include <cstdint>
#include <string>

namespace harrow::regex {

/// The numbers that shape a launch. None changes a result; docs/gpu.md tells what each does.
struct LaunchTable {
  std::uint32_t plain_block = 256;
  std::uint32_t waves = 4;
  std::uint32_t gather_quads = 4;
  std::uint32_t literal_block = 128;
  std::uint32_t literal_group_bytes = 64 << 10;
  std::uint32_t row_block = 128;
  std::uint32_t tile_bytes = 32 << 10;
  std::uint32_t table_bytes = 16 << 10;
  std::uint32_t staged_match_bytes = 256;
  std::uint32_t middling_row_bytes = 256;
  std::uint32_t long_row_bytes = 1024;
  std::uint32_t long_row_block = 64;
  std::uint32_t piece_bytes = 132;
  std::uint32_t guess_bytes = 16;
  std::uint32_t stretch_bytes = 256;
  std::uint32_t backtrack_block = 64;
  std::uint32_t first_scratch_class = 0;
  std::uint32_t shared_scratch_words = 384;
  std::uint32_t global_scratch_words = 2048;
  std::uint32_t global_scratch_mebibytes = 2048;
  std::uint32_t chunk_bytes = 16 << 20;
  std::uint32_t host_streams = 8;
};

/// The defaults, with the changes of `HARROW_LAUNCH` and of `tuning::set_launch_parameter`.
LaunchTable launch_table();

/// As `name=value`, a few to a line.
std::string describe(const LaunchTable& table);

}  // namespace harrow::regex
