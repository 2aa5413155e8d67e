#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "profile/read/csv.hpp"
#include "profile/read/readers.hpp"

namespace harrow::profile {
namespace {

/// A stream of frames, which need not state their size.
std::string decompress(std::string_view bytes, const std::string& file, std::size_t cap) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  std::string plain;
  std::string piece(ZSTD_DStreamOutSize(), '\0');
  ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
  for (bool is_in_frame = true; is_in_frame || input.pos < input.size;) {
    ZSTD_outBuffer output{piece.data(), piece.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(status) != 0) {
      fail(file, ": offset ", input.pos, ": corrupt Zstandard data: ", ZSTD_getErrorName(status));
    }
    if (output.pos > cap - plain.size()) {
      throw LimitError(printable(concat(file, ": it decompresses past the limit of ", cap,
                                        " bytes; --max-decompressed-bytes raises it")));
    }
    plain.append(piece.data(), output.pos);
    is_in_frame = status != 0;
    if (is_in_frame && input.pos == input.size && output.pos < output.size) {
      fail(file, ": offset ", input.pos, ": truncated: the file ends within a Zstandard frame");
    }
  }
  return plain;
}

/// Files that people mistake for what is read here, by how they start.
constexpr std::pair<std::string_view, std::string_view> kOtherKinds[] = {
    {"\x1F\x8B", "it is compressed by gzip: unpack it first"},
    {"\xFF\xFE", "it is UTF-16 text: save it as UTF-8"},
    {"\xFE\xFF", "it is UTF-16 text: save it as UTF-8"},
    {"PK\x03\x04", "it is a ZIP archive or a spreadsheet"},
    {"version https://git-lfs", "it is a Git LFS pointer: run 'git lfs pull'"},
    {"NVIDIA Tegra Profiler", "it is a report of Nsight Systems, not of Nsight Compute"}};

std::string_view without_mark(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

std::variant<Run, Report> read_plain(std::string_view bytes, const std::string& file,
                                     const SharedPool& pool) {
  if (bytes.starts_with(kReportMagic)) return read_ncu_rep(bytes, file, pool);
  const std::string_view text = without_mark(bytes);
  if (trim(text).empty()) fail(file, ": offset 0: the file is empty");
  if (trim(text).starts_with("__rec=")) return read_cali(text, file, pool);
  for (const auto& [start, problem] : kOtherKinds) {
    if (bytes.starts_with(start)) fail(file, ": offset 0: ", problem);
  }
  // A profiled program may print JSON before the table of an export.
  if (trim(text).starts_with('{') && !contains(text, "Kernel Name"))
    return read_json_split(text, file, pool);
  return read_ncu_csv(text, file, pool);
}

}  // namespace

std::string read_file(const std::string& file) {
  struct Input {
    int descriptor;
    ~Input() {
      if (descriptor >= 0) close(descriptor);
    }
  };
  const auto fail_with_errno = [&] { fail(file, ": ", std::generic_category().message(errno)); };
  const Input input{file == "-" ? dup(STDIN_FILENO) : open(file.c_str(), O_RDONLY | O_CLOEXEC)};
  struct stat status{};
  if (input.descriptor < 0 || fstat(input.descriptor, &status) != 0) fail_with_errno();
  // One byte more than the file holds, so that its end is found without growing.
  std::string bytes(static_cast<std::size_t>(status.st_size) + 1, '\0');
  for (std::size_t size = 0;;) {
    if (size == bytes.size()) bytes.resize(2 * size + (64 << 10));
    const ssize_t count = read(input.descriptor, bytes.data() + size, bytes.size() - size);
    if (count < 0 && errno != EINTR) fail_with_errno();
    if (count > 0) size += static_cast<std::size_t>(count);
    if (count == 0) {
      bytes.resize(size);
      return bytes;
    }
  }
}

std::variant<Run, Report> read_any(std::string_view bytes, const std::string& file,
                                   const SharedPool& pool, std::size_t max_decompressed_bytes) {
  if (!bytes.starts_with(kZstandardMagic)) return read_plain(bytes, file, pool);
  const std::string plain = decompress(bytes, file, max_decompressed_bytes);
  auto contents = read_plain(plain, file + " (decompressed)", pool);
  std::visit([&](auto& each) { each.file = file; }, contents);
  return contents;
}

void drop_repeated_readings(Report& report) {
  std::vector<std::size_t> places(report.metrics.size());
  for (Launch& launch : report.launches) {
    std::size_t kept = 0;
    for (const Reading& reading : launch.readings) {
      std::size_t& place = places[reading.metric];
      if (place >= kept || launch.readings[place].metric != reading.metric) place = kept++;
      launch.readings[place] = reading;
    }
    launch.readings.resize(kept);
  }
}

double read_peak_bandwidth(const std::string& file) {
  constexpr std::pair<std::string_view, double> kColumns[] = {{"max_mb_per_sec", 1e6},
                                                              {"max_mib_per_sec", 0x1p20}};
  constexpr std::string_view kKernels[] = {"copy", "mul", "add", "triad", "dot", "nstream", "read"};
  const std::string text = read_file(file);
  for (const auto& [name, scale] : kColumns) {
    CsvReader csv(without_mark(text), file);
    if (!csv.find_header(name)) continue;
    const std::size_t column = csv.required_column(name);
    const std::size_t kernel = csv.required_column("function");
    double best = 0;
    while (csv.next_row()) {
      if (std::ranges::count(kKernels, lower_case(csv.cell(kernel))) == 0) {
        csv.fail_here(quote(csv.cell(kernel)) + " is not a kernel of 'harrow stream'");
      }
      const auto rate = parse<double>(csv.cell(column));
      if (!rate || !(*rate > 0 && *rate < 1e12)) {
        csv.fail_here(quote(csv.cell(column)) + " is not a bandwidth such as 12345.6");
      }
      best = std::max(best, *rate * scale);
    }
    if (best == 0) csv.fail_here("there are no rows below the header");
    return best;
  }
  fail(file, ": line 1: no column max_MB_per_sec: expected what 'harrow stream --csv' prints");
}

}  // namespace harrow::profile
