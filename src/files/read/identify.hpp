#pragma once

#include "files/io/input_file.hpp"
#include "files/values/read_options.hpp"

namespace harrow::files {

/// Takes off compression and, from text, its encoding and its byte order mark. Returns the format
/// of what is left: by its first bytes, else by the options, else by the file's name.
Format unwrap_and_identify(InputFile& file, const ReadOptions& options);

/// Whether an Arrow input is in the IPC file format rather than the stream format.
bool is_arrow_file(InputFile& file);

}  // namespace harrow::files
