#include "files/codecs.hpp"

#include <arrow/result.h>
#include <arrow/util/compression.h>
#include <iconv.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "files/errors.hpp"

namespace harrow::files {
namespace {

constexpr std::size_t kWindowBytes = 256 << 10;
/// The gzip program's. Arrow's own default, 9, is several times slower for little gain.
constexpr int kGzipLevel = 6;

std::unique_ptr<arrow::util::Codec> make_codec(Compression compression, const std::string& name) {
  using arrow::util::Codec;
  switch (compression) {
    case Compression::kGzip:
      return unwrap(Codec::Create(arrow::Compression::GZIP, kGzipLevel), name);
    case Compression::kZstd: return unwrap(Codec::Create(arrow::Compression::ZSTD), name);
    case Compression::kBzip2: return unwrap(Codec::Create(arrow::Compression::BZ2), name);
    default: return unwrap(Codec::Create(arrow::Compression::LZ4_FRAME), name);
  }
}

/// The bytes that a codec has been given and has not yet used.
class Window {
 public:
  explicit Window(ReadBytes source) : source_(std::move(source)), bytes_(kWindowBytes) {}

  std::span<char> unused() { return {bytes_.data() + first_, end_ - first_}; }
  void use(std::size_t count) { first_ += count; }

  /// Returns false at the end.
  bool read_more() {
    std::memmove(bytes_.data(), unused().data(), unused().size());
    end_ -= std::exchange(first_, 0);
    const std::size_t count = source_(std::span(bytes_).subspan(end_));
    end_ += count;
    return count > 0;
  }

 private:
  ReadBytes source_;
  std::vector<char> bytes_;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
};

struct Decompression {
  std::size_t operator()(std::span<char> buffer) {
    while (true) {
      if (is_between_members) {
        if (window.unused().empty() && !window.read_more()) return 0;
        check(decompressor->Reset(), name);
      }
      const auto step = unwrap(
          decompressor->Decompress(
              std::ssize(window.unused()), reinterpret_cast<std::uint8_t*>(window.unused().data()),
              std::ssize(buffer), reinterpret_cast<std::uint8_t*>(buffer.data())),
          name + ": the compressed data is damaged");
      window.use(step.bytes_read);
      is_between_members = decompressor->IsFinished();
      if (step.bytes_written > 0) return step.bytes_written;
      if (!is_between_members && step.bytes_read == 0 && !window.read_more()) {
        fail(name, "the compressed data is cut short");
      }
    }
  }

  Window window;
  std::shared_ptr<arrow::util::Decompressor> decompressor;
  std::string name;
  bool is_between_members = false;
};

struct Decoding {
  std::size_t operator()(std::span<char> buffer) {
    while (true) {
      char* from = window.unused().data();
      char* to = buffer.data();
      std::size_t from_left = window.unused().size();
      std::size_t to_left = buffer.size();
      const bool is_invalid =
          iconv(converter.get(), &from, &from_left, &to, &to_left) == SIZE_MAX && errno == EILSEQ;
      window.use(window.unused().size() - from_left);
      line += std::count(buffer.data(), to, '\n');
      if (to != buffer.data()) return to - buffer.data();
      if (!is_invalid && window.read_more()) continue;
      if (window.unused().empty()) return 0;
      fail(at_line(name, line), "it is not valid " + encoding + ": give the right --encoding");
    }
  }

  Window window;
  std::shared_ptr<void> converter;
  std::string encoding;
  std::string name;
  std::int64_t line = 1;
};

/// Null if there is no such encoding.
std::shared_ptr<void> open_converter(std::string encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) != -1) return {converter, iconv_close};
  // Python spells latin1 and UTF-16LE as latin-1 and utf-16-le.
  const std::size_t dash = encoding.find_last_of("-_");
  return dash == std::string::npos ? nullptr : open_converter(encoding.erase(dash, 1));
}

}  // namespace

ReadBytes decompressed(ReadBytes source, Compression compression, const std::string& name) {
  return Decompression{Window(std::move(source)),
                       unwrap(make_codec(compression, name)->MakeDecompressor(), name), name};
}

ReadBytes decoded_to_utf8(ReadBytes source, const std::string& encoding, const std::string& name) {
  auto converter = open_converter(encoding);
  if (!converter)
    fail("unknown encoding '" + encoding + "'", "'iconv --list' shows the known ones");
  return Decoding{Window(std::move(source)), std::move(converter), encoding, name};
}

std::string compressed(std::string_view bytes, Compression compression, const std::string& name) {
  const auto codec = make_codec(compression, name);
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  std::string result(codec->MaxCompressedLen(std::ssize(bytes), data), '\0');
  result.resize(unwrap(codec->Compress(std::ssize(bytes), data, std::ssize(result),
                                       reinterpret_cast<std::uint8_t*>(result.data())),
                       name));
  return result;
}

}  // namespace harrow::files
