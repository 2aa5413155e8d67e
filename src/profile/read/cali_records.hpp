#pragma once

#include "profile/text.hpp"

namespace harrow::profile {

/// Cuts a .cali file into records: lines of `key=value[=value...]` items joined by commas.
class CaliRecords {
 public:
  using Values = std::vector<std::string_view>;

  /// Valid until the next record is read.
  struct Record {
    std::string_view kind;
    Values id, parent, ref, attr, data;
  };

  CaliRecords(std::string_view text, std::string file) : rest_(text), file_(std::move(file)) {}

  /// Null at the end.
  const Record* next() {
    while (!rest_.empty()) {
      ++line_;
      const std::size_t end = std::min(rest_.find('\n'), rest_.size());
      std::string_view line = rest_.substr(0, end);
      // Only the metadata, which come last, may lack the end of their line.
      if (end == rest_.size() && !trim(line).empty() && !line.starts_with("__rec=globals,ref=")) {
        fail_here("truncated: the file ends within this line");
      }
      rest_.remove_prefix(std::min(end + 1, rest_.size()));
      if (line.ends_with('\r')) line.remove_suffix(1);
      if (trim(line).empty()) continue;
      if (!line.starts_with("__rec=")) fail_here("expected '__rec=', not " + quote(line));
      cut(line);
      return &record_;
    }
    return nullptr;
  }

  [[noreturn]] void fail_here(const std::string& problem) const {
    fail(file_, ": line ", line_, ": ", problem);
  }

 private:
  void cut(std::string_view line) {
    for (Values* values :
         {&record_.id, &record_.parent, &record_.ref, &record_.attr, &record_.data}) {
      values->clear();
    }
    // What is unescaped is never longer than the line, so the views into it stay valid.
    unescaped_.clear();
    unescaped_.reserve(line.size());
    for (std::size_t at = 0; at < line.size(); ++at) {
      const std::string_view key = read_word(line, at);
      Values* values = values_of(key);
      while (at < line.size() && line[at] == '=') {
        const std::string_view value = read_word(line, ++at);
        if (values != nullptr) {
          values->push_back(value);
        } else if (key == "__rec") {
          record_.kind = value;
        }
      }
    }
  }

  Values* values_of(std::string_view key) {
    if (key == "attr") return &record_.attr;
    if (key == "data") return &record_.data;
    if (key == "ref") return &record_.ref;
    if (key == "id") return &record_.id;
    return key == "parent" ? &record_.parent : nullptr;
  }

  static std::size_t plain_end(std::string_view line, std::size_t at) {
    while (at < line.size() && line[at] != ',' && line[at] != '=' && line[at] != '\\') ++at;
    return at;
  }

  std::string_view read_word(std::string_view line, std::size_t& at) {
    std::size_t start = at;
    at = plain_end(line, at);
    if (at == line.size() || line[at] != '\\') return line.substr(start, at - start);
    const std::size_t first = unescaped_.size();
    for (;; at = plain_end(line, start = at + 2)) {
      unescaped_ += line.substr(start, at - start);
      if (at == line.size() || line[at] != '\\') return std::string_view(unescaped_).substr(first);
      if (at + 1 == line.size()) fail_here("the line ends in a backslash");
      unescaped_ += line[at + 1] == 'n' ? '\n' : line[at + 1];
    }
  }

  std::string_view rest_;
  std::string file_;
  std::size_t line_ = 0;
  Record record_;
  std::string unescaped_;
};

}  // namespace harrow::profile
