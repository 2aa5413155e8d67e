#include "files/io/codecs.hpp"

#include <arrow/result.h>
#include <arrow/util/compression.h>
#include <iconv.h>
#include <lzma.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "files/io/errors.hpp"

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

/// Arrow's codecs, member after member. Its own stream refuses padding. libarchive does not check
/// gzip's checksum, so that damage passes for text, and it holds back what a slow pipe has sent.
struct Decompression {
  std::size_t operator()(std::span<char> buffer) {
    while (true) {
      if (is_between_members) {
        if (!skip_padding()) return 0;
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

  /// Tapes and some servers fill a block with NULs, and no member starts with one. False at the
  /// end.
  bool skip_padding() {
    while (true) {
      const std::span<char> unused = window.unused();
      window.use(std::ranges::find_if(unused, std::identity()) - unused.begin());
      if (!window.unused().empty()) return true;
      if (!window.read_more()) return false;
    }
  }

  Window window;
  std::shared_ptr<arrow::util::Decompressor> decompressor;
  std::string name;
  bool is_between_members = false;
};

/// Arrow has no codec for it. The library itself goes from member to member, and over padding.
struct XzDecompression {
  XzDecompression(ReadBytes source, std::string file_name)
      : window(std::move(source)), name(std::move(file_name)) {
    if (lzma_stream_decoder(stream.get(), UINT64_MAX, LZMA_CONCATENATED) != LZMA_OK)
      throw std::bad_alloc();
  }

  std::size_t operator()(std::span<char> buffer) {
    stream->next_out = reinterpret_cast<std::uint8_t*>(buffer.data());
    stream->avail_out = buffer.size();
    while (!is_done && stream->avail_out == buffer.size()) {
      stream->next_in = reinterpret_cast<std::uint8_t*>(window.unused().data());
      stream->avail_in = window.unused().size();
      const lzma_ret outcome = lzma_code(stream.get(), has_all ? LZMA_FINISH : LZMA_RUN);
      window.use(window.unused().size() - stream->avail_in);
      is_done = outcome == LZMA_STREAM_END;
      if (outcome == LZMA_MEM_ERROR) throw std::bad_alloc();
      if (outcome == LZMA_BUF_ERROR) fail(name, "the compressed data is cut short");
      if (outcome != LZMA_OK && !is_done) fail(name, "the compressed data is damaged");
      if (stream->avail_out == buffer.size() && !has_all) has_all = !window.read_more();
    }
    return buffer.size() - stream->avail_out;
  }

  Window window;
  std::string name;
  std::shared_ptr<lzma_stream> stream{new lzma_stream{}, [](lzma_stream* own) {
                                        lzma_end(own);
                                        delete own;
                                      }};
  bool has_all = false;
  bool is_done = false;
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
  std::shared_ptr<std::remove_pointer_t<iconv_t>> converter;
  std::string encoding;
  std::string name;
  std::int64_t line = 1;
};

std::shared_ptr<std::remove_pointer_t<iconv_t>> open_converter(const std::string& to,
                                                               const std::string& from) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    fail("unknown encoding '" + (to == "UTF-8" ? from : to) + "'",
         "'iconv --list' shows the known ones");
  }
  return {converter, iconv_close};
}

}  // namespace

ReadBytes decompressed(ReadBytes source, Compression compression, const std::string& name) {
  if (compression == Compression::kXz) return XzDecompression(std::move(source), name);
  return Decompression{Window(std::move(source)),
                       unwrap(make_codec(compression, name)->MakeDecompressor(), name), name};
}

ReadBytes decoded_to_utf8(ReadBytes source, const std::string& encoding, const std::string& name) {
  return Decoding{Window(std::move(source)), open_converter("UTF-8", encoding), encoding, name};
}

std::string encoded_from_utf8(std::string_view text, const std::string& encoding,
                              const std::string& name) {
  constexpr std::size_t kMostBytesPerByte = 6;  // with a shift of state before each
  const auto converter = open_converter(encoding, "UTF-8");
  std::string bytes(kMostBytesPerByte * (text.size() + 2), '\0');
  const auto convert = [&](std::string_view part) {
    char* from = const_cast<char*>(part.data());
    char* to = bytes.data();
    std::size_t from_left = part.size();
    std::size_t to_left = bytes.size();
    if (iconv(converter.get(), &from, &from_left, &to, &to_left) == SIZE_MAX) {
      fail(name, "the result has a character that the input's encoding, " + encoding +
                     ", lacks: --format writes UTF-8");
    }
    return std::pair(to, to_left);
  };
  convert("\n");  // takes the mark with which some encodings begin
  auto [end, room] = convert(text);
  iconv(converter.get(), nullptr, nullptr, &end, &room);
  bytes.resize(end - bytes.data());
  return bytes;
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
