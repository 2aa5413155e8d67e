// `harrow stream` without the rest of the command line, and so without Arrow's libraries.
#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>

#include "cli/stream/stream_command.hpp"

int main(int argc, char** argv) try {
  CLI::App app;
  int status = 0;
  harrow::cli::add_stream_command(app, status);
  CLI11_PARSE(app, argc, argv);
  return status;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 2;
}
