// Reading, working and writing at the same time, with the order kept.
#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>

namespace harrow::cli {

using LastStep = std::function<void()>;
using Work = std::function<LastStep()>;

/// Each thread takes work from `next` and does it. The last step follows at once if its turn has
/// come, and is otherwise left to the thread that takes the one before. So `next` and the last
/// steps each run one at a time and in order, and only a few more batches are in memory than there
/// are threads. `next` returns an empty function at the end.
///
/// An error also waits for its turn, so the earliest is the one thrown. It makes a request on
/// `stop`, which must end any wait inside `next`.
void run_in_order(std::size_t threads, const std::function<Work()>& next, std::stop_source& stop);

}  // namespace harrow::cli
