#include "scalars/device_fields.hpp"

#include <algorithm>

#include "regex/cuda/launch/device_array.hpp"

namespace harrow::regex::cuda {
namespace {

using scalars::FieldPlan;

std::uint64_t offset_of(const Stream& stream, const DeviceArray& array, std::size_t row) {
  return array.has_wide_offsets ? stream.read(array.offsets.as<std::uint64_t>() + row)
                                : stream.read(array.offsets.as<std::uint32_t>() + row);
}

class FieldWriter {
 public:
  FieldWriter(const Stream& stream, const DeviceArray& groups, const std::vector<FieldPlan>& plans)
      : stream_(stream), groups_(groups), plans_(plans), uploads_(stream), rows_(groups.size) {
    std::vector<Rows> texts;
    texts.reserve(groups.children.size());
    for (const DeviceArray& group : groups.children) texts.push_back(group.rows());
    on_device_ = uploads_(texts);
    for (std::size_t first = 0; const FieldPlan& plan : plans)
      first_groups_.push_back(std::exchange(first, first + plan.group_count));
  }

  /// Each field begins as its first group.
  void write(DeviceArray& table) {
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      table.children.push_back(groups_.children[first_groups_[i]].borrow());
      table.children.back().name = plans_[i].name;
      if (plans_[i].reader) {
        typed_.push_back(i);
      } else if (plans_[i].group_count > 1) {
        merged_.push_back(i);
      }
    }
    if (!merged_.empty()) merge_text(table);
    if (!typed_.empty()) convert(table);
  }

  std::optional<scalars::Misfit> misfit;

 private:
  FieldGroups groups_of(std::size_t field) const {
    return {on_device_ + first_groups_[field], plans_[field].group_count};
  }

  void merge_text(DeviceArray& table) {
    std::vector<FieldGroups> sources;
    std::vector<DeviceArray> columns;
    for (const std::size_t field : merged_) {
      sources.push_back(groups_of(field));
      columns.push_back(table.children[field].borrow());
    }
    const PieceList pieces(stream_, merged_.size() * rows_);
    stream_.for_each(merged_.size() * rows_, CutFields{uploads_(sources), rows_, pieces.view()});
    pieces.gather_columns(table, columns, true);
    for (std::size_t i = 0; i < merged_.size(); ++i)
      table.children[merged_[i]] = std::move(columns[i]);
  }

  TypedField prepare(std::size_t field, scalars::Reader reader, DeviceArray& array) {
    const bool is_boolean = reader.kind == scalars::Reader::Kind::kBoolean;
    array.kind = is_boolean ? ArrayKind::kBoolean : ArrayKind::kValues;
    array.value_format = {plans_[field].arrow_format, reader.width};
    array.byte_count = rows_ * reader.width;
    array.offsets = {};
    array.values = is_boolean ? stream_.filled<std::uint8_t>(bitmap_bytes(rows_))
                              : stream_.allocate<std::uint8_t>(array.byte_count);
    reader.time.format = uploads_(std::span(reader.time.format, reader.time.size));
    reader.zone.periods = uploads_(std::span(reader.zone.periods, reader.zone.count));
    return {groups_of(field), reader, array.values.as<void>(), array.validity.as<std::uint32_t>()};
  }

  void convert(DeviceArray& table) {
    const std::size_t count = typed_.size();
    const std::size_t bytes = bitmap_bytes(rows_);
    const Memory& bitmaps = table.shared.emplace_back(stream_.filled<std::uint8_t>(count * bytes));
    std::vector<TypedField> fields;
    for (const std::size_t field : typed_) {
      table.children[field].validity = bitmaps.borrow(fields.size() * bytes);
      fields.push_back(
          prepare(field, plans_[field].reader.value_or(scalars::Reader{}), table.children[field]));
    }
    const TypedField* uploaded = uploads_(fields);
    const auto on_device = stream_.filled<FieldSummary>(count);
    stream_.for_each(count * rows_, ConvertFields{uploaded, rows_, on_device.data()});
    stream_.for_each(count * CountValid::parts_of(bytes / 4),
                     CountValidFields{uploaded, bytes / 4, on_device.data()});
    const std::vector<FieldSummary> summaries = stream_.read(on_device.data(), count);
    for (std::size_t i = 0; i < count; ++i) {
      table.children[typed_[i]].null_count = rows_ - summaries[i].valid_rows;
      if (misfit || summaries[i].rows_from_misfit == 0) continue;
      const std::size_t row = rows_ - summaries[i].rows_from_misfit;
      misfit = {typed_[i], row, download_text(typed_[i], row)};
    }
  }

  std::string download_text(std::size_t field, std::size_t row) const {
    for (const DeviceArray& group :
         std::span(groups_.children).subspan(first_groups_[field], plans_[field].group_count)) {
      const std::uint64_t begin = offset_of(stream_, group, row);
      std::string text(offset_of(stream_, group, row + 1) - begin, '\0');
      stream_.download(text.data(), group.values.as<char>() + begin, text.size());
      if (!text.empty()) return text;
    }
    return "";
  }

  const Stream& stream_;
  const DeviceArray& groups_;
  const std::vector<FieldPlan>& plans_;
  Uploads uploads_;
  std::size_t rows_;
  const Rows* on_device_ = nullptr;
  std::vector<std::size_t> first_groups_;
  std::vector<std::size_t> typed_;
  std::vector<std::size_t> merged_;
};

}  // namespace
}  // namespace harrow::regex::cuda

namespace harrow::scalars {

DeviceFields make_device_fields(const Array& groups, const std::vector<FieldPlan>& plans,
                                const columns::Place& place) {
  using namespace regex::cuda;
  const Stream stream(place);
  const DeviceStage stage(stream, "convert", 0, groups.size());
  const DeviceArray& from = *groups.device_data();
  const auto result = std::make_shared<DeviceArray>(from.borrow());
  result->source = groups.device_data();
  const bool is_list = from.kind == ArrayKind::kList;
  if (is_list) result->children.push_back(from.children[0].borrow());
  FieldWriter writer(stream, is_list ? from.children[0] : from, plans);
  writer.write(is_list ? result->children[0] : *result);
  result->finish(stream);
  if (is_list && writer.misfit) {
    const std::size_t item = writer.misfit->row;
    std::size_t first = 0;
    for (std::size_t end = from.size; end - first > 1;) {
      const std::size_t middle = first + (end - first) / 2;
      (offset_of(stream, from, middle) <= item ? first : end) = middle;
    }
    writer.misfit->row = first;
  }
  return {Array(std::shared_ptr<const DeviceArray>(result)), writer.misfit};
}

}  // namespace harrow::scalars
