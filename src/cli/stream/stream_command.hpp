#pragma once

namespace CLI {
class App;
}

namespace harrow::cli {

// Adds `stream`. Its callback throws on an error, and sets exit_status to 1 if validation fails.
void add_stream_command(CLI::App& app, int& exit_status);

}  // namespace harrow::cli
