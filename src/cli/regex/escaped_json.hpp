// JSON also lies where nothing announces it: in a line of a log, a pipe, a cell or another JSON
// string. Its escapes must not hide text from a rule there either.
#pragma once

#include <functional>
#include <vector>

#include "files/values/plain_arrays.hpp"
#include "files/values/source_text.hpp"

namespace harrow::cli {

using RedactStrings = std::function<files::ArrayPointer(const files::ArrayPointer&)>;

/// A JSON string within a text, in which rules hit more once its escapes are decoded.
struct HiddenHit {
  std::int64_t row;
  files::Extent spelling;  // with its quotes
  std::string value;
  std::string redacted;
};

/// In order. `as_spelt` redacts texts as they are, and `in_depth` under their escapes too.
std::vector<HiddenHit> find_hidden_hits(const files::ArrayPointer& texts,
                                        const RedactStrings& as_spelt,
                                        const RedactStrings& in_depth);

/// The texts, of the same type, with those strings redacted.
files::ArrayPointer without_hidden_hits(const files::ArrayPointer& texts,
                                        const std::vector<HiddenHit>& hits);

}  // namespace harrow::cli
