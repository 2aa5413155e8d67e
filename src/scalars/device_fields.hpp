// What typed fields ask of a device. The engine's launch code answers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "columns/source.hpp"
#include "scalars/reader.hpp"

namespace harrow::scalars {

struct FieldPlan {
  std::string name;
  /// It takes the first that is set of the next so many groups.
  std::size_t group_count;
  /// Absent for text. It points into the host's memory.
  std::optional<Reader> reader;
  const char* arrow_format;
};

struct Misfit {
  std::size_t field;
  std::size_t row;
  std::string text;
};

struct DeviceFields {
  Array array;
  /// The first value that did not convert, in the first field that has one. All such are null.
  std::optional<Misfit> misfit;
};

/// `groups` is a struct of text on a device, or a list of such. The result has the same shape.
DeviceFields make_device_fields(const Array& groups, const std::vector<FieldPlan>& plans,
                                const columns::Place& place);

}  // namespace harrow::scalars
