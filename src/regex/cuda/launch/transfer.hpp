#pragma once

#include "columns/source.hpp"

namespace harrow::regex::cuda {

/// A finished copy of a column on a device, or on the host.
columns::ArrayData copy_to_host(const columns::Source& source);

/// A column that reads a finished text array on the host.
columns::Source source_of(const columns::ArrayData& text);

}  // namespace harrow::regex::cuda
