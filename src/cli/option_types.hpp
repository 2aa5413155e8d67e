#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace harrow::cli {

inline CLI::Validator whole_number() {
  const auto to_decimal = [](std::string& text) -> std::string {
    if (text.empty() || text.find_first_not_of("0123456789") != std::string::npos) {
      return "expected a whole number, not '" + text + "'";
    }
    text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));  // else read as octal
    return "";
  };
  return {to_decimal, ""};
}

/// An option whose text `read` turns into `to`.
CLI::Option* add_read(CLI::App& app, const char* names, auto& to, auto read, const char* help) {
  return app.add_option_function<std::string>(
      names, [&to, read](const std::string& text) { to = read(text); }, help);
}

inline std::string as_it_is(const std::string& text) { return text; }

}  // namespace harrow::cli
