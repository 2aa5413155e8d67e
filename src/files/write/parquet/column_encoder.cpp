// A column chunk starts with a dictionary, and goes on with the values themselves if that stops
// paying. Nearly all the work is done by the batches' own threads. Each numbers its own distinct
// values, so that only those are looked up in the chunk's dictionary and compared for its
// statistics. A batch has to guess which kind of page will be wanted. A wrong guess is put right in
// its turn, so the file does not depend on the threads' timing.
#include "files/write/parquet/column_encoder.hpp"

#include <arrow/compute/api_vector.h>
#include <arrow/type.h>
#include <arrow/util/compression.h>
#include <parquet/column_page.h>
#include <parquet/column_writer.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>
#include <parquet/schema.h>

#include <atomic>
#include <optional>

#include "files/io/errors.hpp"
#include "files/values/plain_arrays.hpp"
#include "files/write/parquet/arena.hpp"
#include "files/write/parquet/dictionary.hpp"
#include "files/write/parquet/encodings.hpp"
#include "files/write/parquet/values.hpp"

namespace harrow::files {
namespace {

using parquet::Encoding;

constexpr std::size_t kMostDictionaryBytes = parquet::DEFAULT_DICTIONARY_PAGE_SIZE_LIMIT;
/// After a dictionary that saved little, this many chunks go by before the next try.
constexpr int kChunksBetweenTries = 8;

struct PageHeader {
  std::int64_t size;
  std::int32_t rows;
  Encoding::type encoding;
};

struct NewPage : PageHeader {
  PageBytes compressed;
};

struct HeldPage : PageHeader {
  std::string_view compressed;
};

template <class Physical>
class TypedEncoder final : public ColumnEncoder {
  static constexpr bool kIsText = std::is_same_v<Physical, parquet::ByteArrayType>;
  using Value = std::conditional_t<kIsText, std::string_view, typename Physical::c_type>;

 public:
  /// Arrays are cast to `stored`, if there is one.
  TypedEncoder(const parquet::ColumnDescriptor& column, std::string name,
               std::shared_ptr<arrow::DataType> stored = nullptr)
      : column_(column),
        name_(std::move(name)),
        stored_(std::move(stored)),
        codec_(unwrap(arrow::util::Codec::Create(arrow::Compression::SNAPPY), name_)),
        chunk_(std::make_unique<Chunk>(column)) {}

  std::function<void()> prepare(const ArrayPointer& rows) override {
    const auto piece = std::make_shared<Piece>();
    piece->rows = rows;
    piece->values = stored_ ? cast(rows, stored_, column_.name()) : rows;
    if (rows->null_count() > 0)
      piece->values = unwrap(arrow::compute::DropNull(*piece->values), name_);
    piece->statistics = parquet::MakeStatistics<Physical>(&column_);
    piece->statistics->IncrementNullCount(rows->null_count());
    const bool wants_dictionary = wants_dictionary_;
    if (wants_dictionary && repeats_within_batches_) {
      add_bounds(distinct_values(*piece), *piece->statistics);
    } else {
      if (!wants_dictionary) piece->direct = direct_page(*piece);
      add_bounds(values_of<Physical>(*piece->values), *piece->statistics);
    }
    return [this, piece] { add(*piece); };
  }

  std::int64_t write_chunk(const std::shared_ptr<arrow::io::OutputStream>& sink,
                           parquet::ColumnChunkMetaDataBuilder& metadata) override {
    const auto writer = parquet::PageWriter::Open(sink, arrow::Compression::SNAPPY, &metadata);
    const bool has_dictionary = chunk_->pages.front().encoding == Encoding::RLE_DICTIONARY;
    std::int64_t bytes = has_dictionary ? write_dictionary(*writer) : 0;
    for (const HeldPage& page : chunk_->pages) {
      bytes += writer->WriteDataPage(
          parquet::DataPageV1(std::make_shared<arrow::Buffer>(page.compressed), page.rows,
                              page.encoding, Encoding::RLE, Encoding::RLE, page.size));
    }
    parquet::EncodedStatistics statistics = chunk_->statistics->Encode();
    statistics.ApplyStatSizeLimits(parquet::DEFAULT_MAX_STATISTICS_SIZE);
    statistics.set_is_signed(column_.sort_order() == parquet::SortOrder::SIGNED);
    metadata.SetStatistics(statistics);
    writer->Close(has_dictionary,
                  has_dictionary && chunk_->pages.back().encoding != Encoding::RLE_DICTIONARY);

    chunk_ = std::make_unique<Chunk>(column_);
    if (chunks_until_try_ > 0) --chunks_until_try_;
    wants_dictionary_ = chunks_until_try_ == 0;
    repeats_within_batches_ = true;
    return bytes;
  }

 private:
  using Statistics = std::shared_ptr<parquet::TypedStatistics<Physical>>;

  /// One batch of the column.
  struct Piece {
    ArrayPointer rows;
    ArrayPointer values;  // without the nulls
    Statistics statistics;
    std::optional<Dictionary<Value>> distinct;
    Buffer<std::uint32_t> indices;  // into `distinct`
    std::optional<NewPage> direct;
  };

  struct Chunk {
    explicit Chunk(const parquet::ColumnDescriptor& column)
        : statistics(parquet::MakeStatistics<Physical>(&column)) {}

    Statistics statistics;
    std::vector<HeldPage> pages;
    Arena arena;
    Dictionary<Value> dictionary;
    std::size_t dictionary_bytes = 0;
    std::size_t values_indexed = 0;
  };

  static std::span<const Value> distinct_values(Piece& piece) {
    const auto values = values_of<Physical>(*piece.values);
    Dictionary<Value>& distinct = piece.distinct.emplace();
    std::uint32_t* indices = piece.indices.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      indices[i] = distinct.index_of(values[i], std::identity());
    }
    return distinct.values();
  }

  void add(Piece& piece) {
    chunk_->statistics->Merge(*piece.statistics);
    if (!wants_dictionary_) {
      return hold(piece.direct ? std::move(*piece.direct) : direct_page(piece));
    }
    hold(indexed_page(piece));
    chunk_->values_indexed += piece.indices.size();
    if (chunk_->dictionary_bytes < kMostDictionaryBytes) return;
    wants_dictionary_ = false;
    const bool saved_little = 2 * chunk_->dictionary.values().size() > chunk_->values_indexed;
    if (saved_little) chunks_until_try_ = kChunksBetweenTries;
  }

  NewPage direct_page(const Piece& piece) const {
    PageBytes bytes = start_page(piece);
    append_plain(values_of<Physical>(*piece.values), bytes);
    return finish_page(piece, bytes, Encoding::PLAIN);
  }

  NewPage indexed_page(Piece& piece) {
    if (piece.distinct) {
      Buffer<std::uint32_t> in_chunk;
      look_up(piece.distinct->values(), in_chunk);
      for (std::uint32_t& index : std::span(piece.indices.data(), piece.indices.size())) {
        index = in_chunk[index];
      }
      repeats_within_batches_ = 2 * in_chunk.size() <= piece.indices.size();
    } else {
      look_up(values_of<Physical>(*piece.values), piece.indices);
    }
    PageBytes bytes = start_page(piece);
    append_indices(piece.indices.span(), chunk_->dictionary.values().size(), bytes);
    return finish_page(piece, bytes, Encoding::RLE_DICTIONARY);
  }

  void look_up(const auto values, Buffer<std::uint32_t>& indices) {
    std::uint32_t* to = indices.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      to[i] = chunk_->dictionary.index_of(values[i], [&](Value v) { return keep(v); });
    }
  }

  Value keep(Value value) {
    chunk_->dictionary_bytes += plain_size(value);
    if constexpr (kIsText) return chunk_->arena.copy(value);
    return value;
  }

  PageBytes start_page(const Piece& piece) const {
    PageBytes bytes;
    if (column_.max_definition_level() > 0) {
      append_definition_levels(*piece.rows, bytes);
    } else if (piece.rows->null_count() > 0) {
      fail(name_, "column '" + column_.name() + "' is declared without nulls, but has some");
    }
    return bytes;
  }

  NewPage finish_page(const Piece& piece, const PageBytes& bytes, Encoding::type encoding) const {
    const auto size = static_cast<std::int64_t>(bytes.size());
    NewPage page{{size, static_cast<std::int32_t>(piece.rows->length()), encoding}};
    const std::int64_t room = codec_->MaxCompressedLen(size, bytes.data());
    page.compressed.resize(
        unwrap(codec_->Compress(size, bytes.data(), room, page.compressed.resize(room)), name_));
    check_page_size(std::max(bytes.size(), page.compressed.size()));
    return page;
  }

  void hold(const NewPage& page) {
    const auto* bytes = reinterpret_cast<const char*>(page.compressed.data());
    chunk_->pages.push_back({page, chunk_->arena.copy({bytes, page.compressed.size()})});
  }

  std::int64_t write_dictionary(parquet::PageWriter& writer) const {
    const std::span<const Value> values = chunk_->dictionary.values();
    PageBytes bytes;
    append_plain(values, bytes);
    check_page_size(bytes.size());
    return writer.WriteDictionaryPage({arrow::Buffer::Wrap(bytes.data(), bytes.size()),
                                       static_cast<std::int32_t>(values.size()), Encoding::PLAIN});
  }

  void check_page_size(std::size_t bytes) const {
    if (bytes <= INT32_MAX) return;
    fail(name_, "a page of column '" + column_.name() + "' is past Parquet's limit of 2 GiB");
  }

  const parquet::ColumnDescriptor& column_;
  std::string name_;
  std::shared_ptr<arrow::DataType> stored_;
  std::unique_ptr<arrow::util::Codec> codec_;  // Snappy keeps no state, so threads may share it
  std::unique_ptr<Chunk> chunk_;
  std::atomic<bool> wants_dictionary_ = true;
  /// If not, numbering a batch's own values saves no lookup.
  std::atomic<bool> repeats_within_batches_ = true;
  int chunks_until_try_ = 0;
};

}  // namespace

std::unique_ptr<ColumnEncoder> make_column_encoder(const arrow::DataType& type,
                                                   const parquet::ColumnDescriptor& column,
                                                   const std::string& name) {
  using arrow::Type;
  using Text = TypedEncoder<parquet::ByteArrayType>;
  using Int32 = TypedEncoder<parquet::Int32Type>;
  using Int64 = TypedEncoder<parquet::Int64Type>;
  switch (type.id()) {
    case Type::STRING:
    case Type::BINARY: return std::make_unique<Text>(column, name);
    case Type::INT8:
    case Type::INT16:
    case Type::UINT8:
    case Type::UINT16: return std::make_unique<Int32>(column, name, arrow::int32());
    case Type::INT32:
    case Type::UINT32:
    case Type::DATE32: return std::make_unique<Int32>(column, name);
    case Type::TIMESTAMP:
      // Parquet has no such unit.
      if (static_cast<const arrow::TimestampType&>(type).unit() == arrow::TimeUnit::SECOND) break;
      [[fallthrough]];
    case Type::INT64:
    case Type::UINT64: return std::make_unique<Int64>(column, name);
    case Type::FLOAT: return std::make_unique<TypedEncoder<parquet::FloatType>>(column, name);
    case Type::DOUBLE: return std::make_unique<TypedEncoder<parquet::DoubleType>>(column, name);
    default: break;
  }
  return nullptr;
}

}  // namespace harrow::files
