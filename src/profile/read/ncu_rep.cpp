// An .ncu-rep file is a header and then blocks, each a header and a payload. All are Protocol
// Buffers messages behind a 32-bit length. Launches name their metrics by index into a string table
// that the block headers build up, and that a later block may still extend.
#include <protozero/pbf_reader.hpp>
#include <unordered_map>

#include "profile/metrics.hpp"
#include "profile/read/readers.hpp"

namespace harrow::profile {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;

// A field whose type is not the expected one is as unknown as any other, and is skipped.
constexpr std::uint32_t varint(std::uint32_t field) {
  return protozero::tag_and_type(field, pbf_wire_type::varint);
}
constexpr std::uint32_t delimited(std::uint32_t field) {
  return protozero::tag_and_type(field, pbf_wire_type::length_delimited);
}

std::string_view get_text(pbf_reader& message) {
  const protozero::data_view view = message.get_view();
  return {view.data(), view.size()};
}

/// The last value of an integer field, or 0.
std::uint64_t integer_field(std::string_view bytes, std::uint32_t field) {
  std::uint64_t value = 0;
  for (pbf_reader message(bytes.data(), bytes.size());
       message.next(field, pbf_wire_type::varint);) {
    value = message.get_uint64();
  }
  return value;
}

/// The values of a repeated string or message.
std::vector<std::string_view> repeated_field(std::string_view bytes, std::uint32_t field) {
  std::vector<std::string_view> values;
  pbf_reader message(bytes.data(), bytes.size());
  while (message.next(field, pbf_wire_type::length_delimited)) values.push_back(get_text(message));
  return values;
}

std::string_view text_field(std::string_view bytes, std::uint32_t field) {
  const std::vector<std::string_view> values = repeated_field(bytes, field);
  return values.empty() ? "" : values.back();
}

std::array<std::uint64_t, 3> read_extent(std::string_view bytes) {
  return {integer_field(bytes, 1), integer_field(bytes, 2), integer_field(bytes, 3)};
}

class ReportReader {
 public:
  ReportReader(std::string_view bytes, const std::string& file, const SharedPool& pool)
      : bytes_(bytes), report_{.file = file, .pool = pool} {}

  Report read() && {
    try {
      constexpr std::uint64_t kOldestVersion = 7;
      const std::uint64_t version = integer_field(next_message(bytes_.size()), 1);
      if (version < kOldestVersion) {
        fail_here(concat("its format has version ", version, "; the oldest that is read is 7"));
      }
      while (at_ < bytes_.size()) read_block();
    } catch (const protozero::exception& error) {
      fail_here(concat("corrupt: the message here cannot be decoded (", error.what(), ")"));
    }
    const std::string others = counted(other_results_, "result", "results") +
                               " of whole ranges, command lists or graphs, which name no kernel";
    if (report_.launches.empty()) {
      fail_here(other_results_ > 0
                    ? "it holds only " + others
                    : "it ends without a kernel launch: truncated, or none was profiled");
    }
    if (other_results_ > 0) report_.warnings.push_back("left out " + others);
    resolve_names();
    drop_repeated_readings(report_);
    return std::move(report_);
  }

 private:
  [[noreturn]] void fail_here(const std::string& problem) const {
    fail(report_.file, ": offset ", message_start_, ": ", problem);
  }

  /// Takes `size` bytes, which must lie before `end`.
  std::string_view take(std::uint64_t size, std::size_t end) {
    if (size > end - at_) {
      fail_here(concat("truncated or corrupt: ", size, " bytes should follow, but the ",
                       end == bytes_.size() ? "file" : "block", " has only ", end - at_, " more"));
    }
    at_ += size;
    return bytes_.substr(at_ - size, size);
  }

  std::string_view next_message(std::size_t end) {
    message_start_ = at_;
    std::uint32_t size = 0;
    int shift = 0;
    for (const char byte : take(4, end)) {
      size |= std::uint32_t{static_cast<std::uint8_t>(byte)} << shift;
      shift += 8;
    }
    return take(size, end);
  }

  void read_block() {
    const std::string_view header = next_message(bytes_.size());
    for (const auto piece : repeated_field(header, 4)) {
      for (const auto text : repeated_field(piece, 1)) strings_.push_back(text);
    }
    for (const auto session : repeated_field(header, 3)) read_session(session);
    note("host", text_field(text_field(header, 6), 2));
    note("process", text_field(text_field(header, 6), 3));

    const std::uint64_t payload_size = integer_field(header, 5);
    take(payload_size, bytes_.size());
    const std::size_t end = payload_size > 0 ? at_ : bytes_.size();
    at_ -= payload_size;
    for (auto sources = integer_field(header, 1); sources > 0; --sources) next_message(end);
    for (auto launches = integer_field(header, 2); launches > 0; --launches) {
      read_launch(next_message(end));
    }
    for (const std::uint32_t field : {7, 8, 9}) {
      for (auto results = integer_field(header, field); results > 0; --results, ++other_results_) {
        next_message(end);
      }
    }
    if (payload_size > 0) at_ = end;  // past kinds of results that are newer than this reader
  }

  void note(std::string_view name, std::string_view value) {
    if (value.empty() || find_value(report_.metadata, concat("ncu.", name))) return;
    report_.metadata.emplace_back(concat("ncu.", name), valid_utf8(value));
  }

  void read_session(std::string_view session) {
    if (const auto time = integer_field(session, 2)) note("time", std::to_string(time));
    note("comment", text_field(session, 7));
    note("command", text_field(session, 11));
    for (const auto version : repeated_field(session, 8)) {
      if (text_field(version, 1) == "Nsight Compute Target")
        note("version", text_field(version, 2));
    }
  }

  void read_launch(std::string_view bytes) {
    Launch launch;
    std::uint64_t thread = 0;
    std::optional<std::string_view> nvtx;
    readings_.clear();
    for (pbf_reader message(bytes.data(), bytes.size()); message.next();) {
      switch (message.tag_and_type()) {
        case varint(1): thread = message.get_uint64(); break;
        case delimited(5): launch.mangled = report_.pool->keep(get_text(message)); break;
        case delimited(7): launch.demangled = report_.pool->keep(get_text(message)); break;
        case delimited(10): launch.grid = read_extent(get_text(message)); break;
        case delimited(11): launch.block = read_extent(get_text(message)); break;
        case delimited(13): read_metric(message.get_message()); break;
        case delimited(21): nvtx = get_text(message); break;
        default: message.skip();
      }
    }
    if (launch.demangled.empty()) launch.demangled = launch.mangled;
    if (launch.demangled.empty()) fail_here("corrupt: this launch names no kernel");
    if (nvtx) read_stack(*nvtx, thread, launch);
    launch.readings = readings_;
    report_.launches.push_back(std::move(launch));
    launch_starts_.push_back(message_start_);
  }

  void read_metric(pbf_reader message) {
    std::uint64_t name = 0;
    Value value = std::int64_t{0};  // as NVIDIA's reader gives for one that has only instances
    while (message.next()) {
      switch (message.tag_and_type()) {
        case varint(1): name = message.get_uint64(); break;
        case delimited(2): read_value(message.get_message(), value); break;
        default: message.skip();
      }
    }
    readings_.push_back({static_cast<std::uint32_t>(std::min<std::uint64_t>(name, ~0U)), value});
  }

  void read_value(pbf_reader message, Value& value) const {
    while (message.next()) {
      switch (message.tag_and_type()) {
        case delimited(1): value = &report_.pool->keep(get_text(message)); break;
        case protozero::tag_and_type(2, pbf_wire_type::fixed32):
          value = double{message.get_float()};
          break;
        case protozero::tag_and_type(3, pbf_wire_type::fixed64):
          value = message.get_double();
          break;
        case varint(4):
        case varint(5): value = unsigned_value(message.get_uint64()); break;
        default: message.skip();
      }
    }
  }

  /// The state holds a stack for each thread and domain. Libraries push in domains of their own.
  void read_stack(std::string_view state, std::uint64_t launching_thread, Launch& launch) {
    report_.has_nvtx = true;
    const std::uint64_t default_domain = integer_field(state, 4);
    for (const auto thread : repeated_field(state, 2)) {
      if (integer_field(thread, 1) != launching_thread) continue;
      for (const auto stack : repeated_field(thread, 2)) {
        if (integer_field(stack, 1) != default_domain) continue;
        for (const auto range : repeated_field(stack, 3)) {
          launch.nvtx.emplace_back(report_.pool->keep(text_field(range, 1)));
        }
      }
    }
  }

  /// Turns indices into the string table into indices of metrics.
  void resolve_names() {
    constexpr std::uint32_t kUnused = ~0U;
    std::vector<std::uint32_t> metric_of_string(strings_.size(), kUnused);
    std::unordered_map<std::string_view, std::uint32_t> metric_of_name;
    for (std::size_t i = 0; i < report_.launches.size(); ++i) {
      message_start_ = launch_starts_[i];
      for (Reading& reading : report_.launches[i].readings) {
        if (reading.metric >= strings_.size()) {
          fail_here(concat("truncated or corrupt: launch ", i, " uses metric name ", reading.metric,
                           ", but the file defines only ", strings_.size()));
        }
        std::uint32_t& metric = metric_of_string[reading.metric];
        if (metric == kUnused) {
          const std::string_view name = report_.pool->keep(strings_[reading.metric]);
          const auto [entry, is_new] = metric_of_name.emplace(name, report_.metrics.size());
          if (is_new) report_.metrics.push_back(describe_counter(name));
          metric = entry->second;
        }
        reading.metric = metric;
      }
    }
  }

  std::string_view bytes_;
  Report report_;
  std::size_t at_ = kReportMagic.size();
  std::size_t message_start_ = 0;
  std::size_t other_results_ = 0;
  std::vector<std::string_view> strings_;
  std::vector<std::size_t> launch_starts_;
  std::vector<Reading> readings_;
};

}  // namespace

Report read_ncu_rep(std::string_view bytes, const std::string& file, const SharedPool& pool) {
  return ReportReader(bytes, file, pool).read();
}

}  // namespace harrow::profile
