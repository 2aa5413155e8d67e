// A text file as a column of lines. A line ends with LF or, unless the column is binary, with CRLF.
// The last needs neither.
#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>

#include <cstring>

#include "columns/buffer.hpp"
#include "files/errors.hpp"
#include "files/table_reader.hpp"

namespace harrow::files {
namespace {

constexpr std::size_t kBatchBytes = std::size_t{2} << 20;
constexpr std::size_t kLongestLine = INT32_MAX - 2 * kBatchBytes;

template <class T>
class OwnedBuffer final : public arrow::Buffer {
 public:
  explicit OwnedBuffer(columns::Buffer<T> items)
      : arrow::Buffer(reinterpret_cast<const std::uint8_t*>(items.data()),
                      items.span().size_bytes()),
        items_(std::move(items)) {}

 private:
  columns::Buffer<T> items_;
};

class LineReader final : public TableReader {
 public:
  LineReader(InputFile& file, std::string_view start, Encoding encoding)
      : file_(file),
        encoding_(encoding),
        schema_(arrow::schema({arrow::field(
            "line", encoding == Encoding::kBinary ? arrow::binary() : arrow::utf8())})) {
    unread_.append(start);
  }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  std::shared_ptr<arrow::RecordBatch> next() override {
    fill();
    if (unread_.empty()) return nullptr;
    if (lines_read_ == 0 && encoding_ == Encoding::kUtf8) refuse_bare_carriage_returns();
    columns::Buffer<char> bytes;
    bytes.reserve(unread_.size());
    columns::Buffer<std::int32_t> offsets;
    offsets.push_back(0);
    std::string_view rest(unread_.data(), unread_.size());
    while (!rest.empty()) {
      const std::size_t line_feed = rest.find('\n');
      if (line_feed == std::string_view::npos && !at_end_) break;
      std::string_view line = rest.substr(0, line_feed);
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      if (encoding_ == Encoding::kUtf8 && line_feed != std::string_view::npos &&
          line.ends_with('\r'))
        line.remove_suffix(1);
      bytes.append(line);
      offsets.push_back(static_cast<std::int32_t>(bytes.size()));
    }
    std::memmove(unread_.data(), rest.data(), rest.size());
    unread_.resize(rest.size());

    const auto rows = static_cast<std::int64_t>(offsets.size() - 1);
    lines_read_ += rows;
    arrow::BufferVector buffers{nullptr,
                                std::make_shared<OwnedBuffer<std::int32_t>>(std::move(offsets)),
                                std::make_shared<OwnedBuffer<char>>(std::move(bytes))};
    return arrow::RecordBatch::Make(
        schema_, rows, {arrow::ArrayData::Make(schema_->field(0)->type(), rows, buffers, 0)});
  }

 private:
  /// Such a file would silently be one long line.
  void refuse_bare_carriage_returns() const {
    std::string_view text(unread_.data(), unread_.size());
    if (at_end_ && text.ends_with('\n')) text.remove_suffix(text.ends_with("\r\n") ? 2 : 1);
    if (text.find('\n') != std::string_view::npos || text.find('\r') == std::string_view::npos)
      return;
    fail(
        file_.name(),
        R"(its lines end with CR alone: pipe it through tr '\r' '\n', or give --binary for one line)");
  }

  /// Reads until there is a whole line, and on to a batch's worth unless the input goes quiet.
  void fill() {
    bool has_line = false;
    for (std::size_t searched = 0; !at_end_;) {
      const std::size_t size = unread_.size();
      has_line = has_line || std::string_view(unread_.data(), size).find('\n', searched) < size;
      if (has_line && (size >= kBatchBytes || file_.is_idle())) return;
      if (size > kLongestLine) {
        fail(file_.name(),
             "line " + std::to_string(lines_read_ + 1) + " is past the limit of 2 GiB");
      }
      const std::size_t count = file_.read({unread_.extend(kBatchBytes), kBatchBytes});
      unread_.resize(size + count);
      searched = size;
      at_end_ = count == 0;
    }
  }

  InputFile& file_;
  Encoding encoding_;
  std::shared_ptr<arrow::Schema> schema_;
  columns::Buffer<char> unread_;
  bool at_end_ = false;
  std::int64_t lines_read_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> read_lines(InputFile& file, std::string_view start,
                                        Encoding encoding) {
  return std::make_unique<LineReader>(file, start, encoding);
}

}  // namespace harrow::files
