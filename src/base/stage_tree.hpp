// The inner side of harrow/regex/stages.hpp.
#pragma once

#include "harrow/regex/stages.hpp"

namespace harrow {

bool is_recording_stages();

/// The recorded stage that this thread is in. A helper thread takes over that of its caller.
StageNode*& current_stage();

}  // namespace harrow
