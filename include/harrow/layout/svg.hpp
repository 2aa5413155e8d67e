// Pictures of memory: each block is drawn as rows of bytes, a cache line a row by default.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "harrow/layout/inspect.hpp"

namespace harrow::layout {

struct PictureOptions {
  std::string title;
  std::size_t row_bytes = kCacheLine;
};

namespace detail {

inline std::string escape_xml(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    switch (letter) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      // XML has no way to write most control characters.
      default: escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return escaped;
}

class MemoryPicture {
 public:
  MemoryPicture(const std::vector<std::size_t>& block_bytes, const PictureOptions& options)
      : row_bits_(8 * options.row_bytes) {
    if (row_bits_ == 0) throw std::invalid_argument("a picture's row needs at least one byte");
    body_.imbue(std::locale::classic());
    body_.precision(9);
    if (!options.title.empty()) {
      text(kGap, height_ + 12, options.title, R"( font-weight="bold" font-size="13")");
      height_ += kRowHeight;
    }
    for (std::size_t block = 0; block < block_bytes.size(); ++block) {
      tops_.push_back(height_);
      if (block_bytes[block] == 0) continue;
      text(kGap, height_ + kBaseline, "block " + std::to_string(block), "");
      box({block, 0, 8 * block_bytes[block]}, "#e4e4e4", "", "unused");
      const std::size_t rows = (block_bytes[block] + options.row_bytes - 1) / options.row_bytes;
      height_ += rows * kRowHeight + kGap;
    }
  }

  // The label is left out where it does not fit; the tooltip is always there.
  void box(BitRange bits, const std::string& colour, const std::string& label,
           const std::string& tooltip) {
    const double scale = kRowWidth / row_bits_;
    for (std::size_t bit = bits.first, end = bits.first + bits.count; bit < end;) {
      const std::size_t row = bit / row_bits_;
      const std::size_t count = std::min(end, (row + 1) * row_bits_) - bit;
      const double x = kLeft + bit % row_bits_ * scale;
      const double y = tops_[bits.block] + row * kRowHeight;
      body_ << R"(<rect x=")" << x << R"(" y=")" << y << R"(" width=")" << count * scale
            << R"(" height=")" << kRowHeight << R"(" fill=")" << colour
            << R"(" stroke="#fff"><title>)" << escape_xml(tooltip) << "</title></rect>\n";
      if (!label.empty() && label.size() * kLetterWidth <= count * scale) {
        text(x + count * scale / 2, y + kBaseline, label, R"( text-anchor="middle")");
      }
      bit += count;
    }
  }

  // Adds a colour's meaning below the blocks.
  void legend(const std::string& colour, const std::string& meaning) {
    const double width = 30 + meaning.size() * kLetterWidth;
    if (legend_x_ == 0 || legend_x_ + width > kLeft + kRowWidth) {
      legend_x_ = kLeft;
      height_ += kRowHeight;
    }
    body_ << R"(<rect x=")" << legend_x_ << R"(" y=")" << height_ - 18
          << R"(" width="12" height="12" fill=")" << colour << "\"/>\n";
    text(legend_x_ + 16, height_ - 8, meaning, "");
    legend_x_ += width;
  }

  std::string svg() const {
    const std::string size = "width=\"" + std::to_string(std::lround(kLeft + kRowWidth + kGap)) +
                             "\" height=\"" + std::to_string(std::lround(height_)) + '"';
    return R"(<svg xmlns="http://www.w3.org/2000/svg" font-family="monospace" font-size="11" )" +
           size + ">\n<rect " + size + " fill=\"#fff\"/>\n" + body_.str() + "</svg>\n";
  }

 private:
  static constexpr double kLeft = 72, kRowWidth = 832, kRowHeight = 22, kGap = 6;
  static constexpr double kBaseline = 15, kLetterWidth = 6.7;

  void text(double x, double y, std::string_view content, const char* attributes) {
    body_ << R"(<text x=")" << x << R"(" y=")" << y << '"' << attributes << '>'
          << escape_xml(content) << "</text>\n";
  }

  std::size_t row_bits_;
  std::vector<double> tops_;
  double height_ = kGap;
  double legend_x_ = 0;
  std::ostringstream body_;
};

inline std::string hsl(std::size_t hue, long lightness) {
  return "hsl(" + std::to_string(hue % 360) + ",75%," + std::to_string(lightness) + "%)";
}

}  // namespace detail

// Draws where each value of a count of records, or of Extents, lies: a colour for each field.
template <class Record, class Layout, class Order = RowMajor>
std::string layout_svg(auto extents, const PictureOptions& options = {}) {
  auto shape = detail::shape_of<Order>(extents);
  const View<Record, Layout, decltype(shape)> view({}, shape);
  std::vector<std::size_t> block_bytes;
  for (std::size_t block = 0; block != decltype(view)::Mapping::kBlocks; ++block) {
    block_bytes.push_back(view.block_bytes(block));
  }
  detail::MemoryPicture picture(block_bytes, options);
  // The golden angle keeps any number of neighbouring hues apart.
  const auto colour = [](std::size_t leaf) { return detail::hsl(205 + leaf * 137, 78); };
  const std::vector<std::string> names = leaf_names<Record>();
  for (const Piece& piece : pieces(view)) {
    std::string index;
    for (const std::size_t part : detail::index_at(view.extents(), piece.record).values) {
      if (!index.empty()) index += ',';
      index += std::to_string(part);
    }
    std::string tooltip = '[' + index + "] ";
    tooltip += detail::element_name(
        names[piece.leaf], FieldsOf<Record>::kSchema.leaves.items[piece.leaf], piece.element);
    picture.box(piece.bits, colour(piece.leaf), index, tooltip);
  }
  for (std::size_t leaf = 0; leaf < names.size(); ++leaf) picture.legend(colour(leaf), names[leaf]);
  return picture.svg();
}

// Draws heat(records), on a logarithmic scale from yellow to red.
inline std::string heat_map_svg(const Heat& heat, const PictureOptions& options = {}) {
  std::vector<std::size_t> block_bytes;
  std::uint64_t most = 0;
  for (const auto& cells : heat.blocks) {
    block_bytes.push_back(cells.size() * heat.cell_bytes);
    for (const std::uint64_t count : cells) most = std::max(most, count);
  }
  const auto colour = [&](std::uint64_t count) {
    const double warmth = most > 1 ? std::log(count) / std::log(most) : 0;
    return detail::hsl(std::lround(55 * (1 - warmth)), std::lround(82 - 22 * warmth));
  };
  detail::MemoryPicture picture(block_bytes, options);
  for (std::size_t block = 0; block < heat.blocks.size(); ++block) {
    for (std::size_t cell = 0; cell < heat.blocks[block].size(); ++cell) {
      const std::uint64_t count = heat.blocks[block][cell];
      if (count == 0) continue;
      picture.box({block, 8 * cell * heat.cell_bytes, 8 * heat.cell_bytes}, colour(count),
                  std::to_string(count),
                  "byte " + std::to_string(cell * heat.cell_bytes) + ": " + std::to_string(count));
    }
  }
  picture.legend("#e4e4e4", "untouched");
  if (most > 0) picture.legend(colour(1), "1 access");
  if (most > 1) picture.legend(colour(most), std::to_string(most) + " accesses");
  return picture.svg();
}

}  // namespace harrow::layout
