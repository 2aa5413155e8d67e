#include "regex/cuda/launch/resident_column.hpp"

#include "columns/arrow_checks.hpp"

namespace harrow::regex::cuda {
namespace {

using columns::Chunk;
using columns::require;

Bits bits_of(columns::Validity validity) { return {validity.bits, validity.first}; }

std::uint32_t row_count(std::size_t rows) {
  if (rows >= UINT32_MAX)
    throw LimitError("a column on a device is past the limit of 4,294,967,294 rows");
  return rows;
}

/// Arrow lets a consumer refuse unaligned buffers. On a card such a load would end the context.
void check_alignment(const Chunk& chunk) {
  const auto is_aligned = [](const void* buffer, std::size_t bytes) {
    return reinterpret_cast<std::uintptr_t>(buffer) % bytes == 0;
  };
  if (!is_aligned(chunk.entries, chunk.layout == Chunk::Layout::kOffsets64 ? 8 : 4) ||
      (!chunk.view_buffers.empty() && !is_aligned(chunk.view_buffer_sizes, 8))) {
    throw Error(
        "a column on a device must have its offsets, views and sizes aligned to their type");
  }
}

}  // namespace

ResidentColumn::ResidentColumn(const Stream& stream, const columns::Source& source)
    : stream_(stream), type_(source.type) {
  const DeviceStage stage(stream, "survey", 0, source.text_rows());
  if (source.place.event != nullptr)
    stream.backend().queue_after(source.place.event, source.place.stream);
  rows_ = read_text(source.chunks.front());
  if (!source.is_dictionary) return;
  const columns::IndexChunk& chunk = source.index_chunks.front();
  rows_ = gather(chunk.rows, "an index is outside its dictionary",
                 CutDictionary{chunk.indices, static_cast<std::uint32_t>(chunk.index_bytes),
                               chunk.is_signed, bits_of(chunk.validity), rows_});
}

SurveyedRows ResidentColumn::survey(Rows rows) const {
  if (rows.count == 0) return {rows, 0};
  const auto buffer = stream_.filled<Survey>(1);
  stream_.launch(SurveyRows{rows, buffer.data()}, stream_.planner().survey(rows.count));
  const Survey survey = stream_.read(buffer.data());
  require(survey.is_malformed == 0, "its offsets are negative or run backwards");
  columns::check_extent(survey.begin, survey.end, rows.bytes);
  if (survey.longest >= INT32_MAX) throw LimitError("a row is past the limit of 2 GiB");
  if (rows.bytes == nullptr) rows.bytes = static_cast<const std::uint8_t*>(rows.offsets);
  rows.begin = survey.begin;
  rows.end = survey.end;
  return {rows, survey.longest};
}

SurveyedRows ResidentColumn::read_text(const Chunk& chunk) {
  check_alignment(chunk);
  if (chunk.layout != Chunk::Layout::kViews) {
    return survey({.bytes = chunk.bytes,
                   .offsets = chunk.entries,
                   .is_wide = chunk.layout == Chunk::Layout::kOffsets64,
                   .is_valid = bits_of(chunk.validity),
                   .count = row_count(chunk.rows)});
  }
  const auto buffers = stream_.upload(chunk.view_buffers.data(), chunk.view_buffers.size());
  return gather(chunk.rows, "a view points outside its buffers",
                CutViews{static_cast<const std::int32_t*>(chunk.entries), bits_of(chunk.validity),
                         buffers.data(), chunk.view_buffer_sizes,
                         static_cast<std::uint32_t>(chunk.view_buffers.size())});
}

template <class Cut>
SurveyedRows ResidentColumn::gather(std::size_t count, const char* problem, Cut cut) {
  const PieceList pieces(stream_, row_count(count), Source::of(rows_));
  const auto is_malformed = stream_.filled<std::uint32_t>(1);
  cut.pieces = pieces.view();
  cut.is_malformed = is_malformed.data();
  stream_.for_each(count, cut);
  require(stream_.read(is_malformed.data()) == 0, problem);
  DeviceArray& text = gathered_.emplace_back(columns::ArrayData::of_text(type_), stream_.backend());
  pieces.gather_with_nulls(text);
  return survey(text.rows());
}

DeviceArray ResidentColumn::copy() const {
  DeviceArray text(columns::ArrayData::of_text(type_), stream_.backend());
  const PieceList pieces(stream_, rows_.count, Source::of(rows_));
  stream_.for_each(rows_.count, CutWholeRows{rows_, pieces.view()});
  pieces.gather_with_nulls(text);
  return text;
}

}  // namespace harrow::regex::cuda
