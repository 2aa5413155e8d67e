#include "harrow/regex/values.hpp"

#include <array>
#include <stdexcept>

#include "base/thread_pool.hpp"
#include "columns/batch_reader.hpp"
#include "fields/misfits.hpp"
#include "fields/text.hpp"
#include "fields/value_reader.hpp"
#include "harrow/regex/runtime.hpp"
#include "harrow/regex/stages.hpp"

namespace harrow {

struct fields::ValueData {
  const char* arrow_format = nullptr;
  std::size_t width = 0;
  Buffer<std::uint8_t> values;
  columns::Bitmap packed_booleans;  // Arrow's form of the same values
  columns::Bitmap validity;
  std::size_t failures = 0;

  bool holds_booleans() const { return std::string_view(arrow_format) == "b"; }
};

namespace {

using fields::ValueData;

constexpr std::size_t kBatchBytes = std::size_t{64} << 10;
constexpr std::size_t kLeastRangeBytes = std::size_t{256} << 10;
constexpr std::size_t kRangesPerThread = 4;

struct ConvertedRange {
  columns::Bitmap validity;
  std::size_t failures = 0;
};

/// Up to eight digits as one word, with no branch on how many there are. Otherwise -1. The text is
/// padded.
std::int64_t short_number(std::string_view text) {
  constexpr std::uint64_t kEachByte = 0x0101'0101'0101'0101;
  if (text.size() > sizeof(std::uint64_t)) return -1;
  // The shift drops what follows the text, and leaves leading zeros.
  std::uint64_t digits = (load_unaligned<std::uint64_t>(text.data()) ^ '0' * kEachByte)
                         << 8 * (8 - text.size());
  if (((digits | (digits + 6 * kEachByte)) & 0xF0 * kEachByte) != 0) return -1;
  digits = (digits * 10 + (digits >> 8)) & 0x00FF'00FF'00FF'00FF;
  digits = (digits * 100 + (digits >> 16)) & 0x0000'FFFF'0000'FFFF;
  return static_cast<std::uint32_t>(digits * 10'000 + (digits >> 32));
}

struct Conversion {
  ConvertedRange run(columns::RowRange range) const {
    ConvertedRange converted;
    columns::BatchReader batches(source, range);
    std::size_t row = range.begin;
    while (const auto batch = batches.next(kBatchBytes)) {
      stop_if_interrupted();
      for (std::uint32_t first = 0; first < batch->rows; first += 64) {
        const std::uint32_t count = std::min(64U, batch->rows - first);
        converted.validity.append_word(read_rows(*batch, first, count, row, converted), count);
        row += count;
      }
    }
    return converted;
  }

  /// The usual spellings have short cuts.
  bool read(std::string_view text, std::uint64_t& bits) const {
    if (reader.kind <= scalars::Reader::Kind::kUnsigned) {
      if (const std::int64_t number = short_number(text); number >= 0)
        return (bits = number) <= reader.largest_integer();
    } else if (const auto& usual = type.reader().usual_spelling) {
      if (const auto moment = usual->read(text)) return reader.value_of(*moment, bits);
    }
    return reader.read({text.data(), text.data() + text.size()}, bits);
  }

  /// Up to 64 rows of the batch, the first of which is the column's `row`. Returns their validity.
  std::uint64_t read_rows(const columns::Batch& batch, std::uint32_t first, std::uint32_t count,
                          std::size_t row, ConvertedRange& converted) const {
    const auto* bytes = reinterpret_cast<const char*>(batch.text);
    const std::uint32_t* offsets = batch.offsets + first;
    std::uint64_t validity = UINT64_MAX;
    // The lines of a busy log have the same time, which is slower to read than to compare.
    const bool is_timestamp = reader.kind == scalars::Reader::Kind::kTimestamp;
    std::string_view last_time;
    std::uint64_t bits = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::string_view text = fields::trimmed({bytes + offsets[i], bytes + offsets[i + 1]});
      if (!text.empty() && (text == last_time || read(text, bits))) [[likely]] {
        if (is_timestamp) last_time = text;
      } else {
        last_time = {};
        bits = 0;
        validity ^= std::uint64_t{1} << i;
        if (!text.empty() && on_error == OnError::kThrow)
          fields::refuse_value(row + i, text, type, name);
        converted.failures += text.empty() ? 0 : 1;
      }
      scalars::store(values, row + i, reader.width, bits);
    }
    return validity;
  }

  const columns::Source& source;
  const ValueType& type;
  std::string_view name;
  OnError on_error;
  std::uint8_t* values;
  scalars::Reader reader = type.reader().view();
};

struct ExportedValues {
  std::shared_ptr<const ValueData> data;
  std::array<const void*, 2> buffers;
};

}  // namespace

std::size_t Values::size() const { return data_->validity.size(); }

bool Values::is_null(std::size_t row) const {
  if (row >= size()) throw std::out_of_range("row " + std::to_string(row) + " is past the end");
  return !data_->validity[row];
}

std::size_t Values::failures() const { return data_->failures; }

const void* Values::values_of_width(std::size_t bytes) const {
  if (bytes != data_->width) {
    throw Error("the values are " + std::to_string(data_->width) + " bytes wide");
  }
  return data_->values.data();
}

void Values::export_to(ArrowSchema& schema, ArrowArray& array) const {
  const std::size_t nulls = data_->validity.count_zeros();
  const void* values = data_->values.data();
  if (!data_->packed_booleans.empty()) values = data_->packed_booleans.words();
  auto* owner = new ExportedValues{data_, {nulls > 0 ? data_->validity.words() : nullptr, values}};
  array = {.length = static_cast<std::int64_t>(size()),
           .null_count = static_cast<std::int64_t>(nulls),
           .n_buffers = 2,
           .buffers = owner->buffers.data(),
           .release =
               [](ArrowArray* exported) {
                 delete static_cast<ExportedValues*>(exported->private_data);
                 exported->release = nullptr;
               },
           .private_data = owner};
  schema = {.format = data_->arrow_format,
            .name = "",
            .flags = ARROW_FLAG_NULLABLE,
            .release = [](ArrowSchema* exported) { exported->release = nullptr; }};
}

Values convert(const Column& text, const ValueType& type, std::string_view name, OnError on_error) {
  const columns::Source& source = text.source();
  if (source.is_dictionary) throw ColumnTypeError("a dictionary must be decoded to be converted");
  if (source.place.device != Device::kCpu)
    throw Error("only a column on the host can be converted");
  if (type.is_text()) throw Error("text needs no conversion to " + type.spelling());
  fields::check_convertible(type, name);
  const Stage stage("convert", 0, text.size());
  auto data =
      std::make_shared<ValueData>(ValueData{type.reader().arrow_format, type.reader().base.width});
  const Conversion conversion{source, type, name, on_error,
                              data->values.resize(text.size() * data->width)};
  const std::size_t thread_count = threads();
  const auto ranges = divide_rows(source, thread_count * kRangesPerThread, kLeastRangeBytes);
  std::vector<ConvertedRange> parts(ranges.size());
  run_tasks(ranges.size(), thread_count,
            [&](std::size_t i) { parts[i] = conversion.run(ranges[i]); });
  for (const ConvertedRange& part : parts) {
    data->validity.append(part.validity);
    data->failures += part.failures;
  }
  if (data->holds_booleans()) {
    for (const std::uint8_t value : data->values) data->packed_booleans.push_back(value != 0);
  }
  return Values(std::move(data));
}

}  // namespace harrow
