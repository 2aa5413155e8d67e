#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "cli/regex/invocation.hpp"
#include "files/read/input_table.hpp"
#include "files/values/nested_field.hpp"

namespace harrow::cli {

/// A column that a command matches, or a field within one. Any thread may call it.
class Target {
 public:
  using ArrayPointer = files::ArrayPointer;
  /// Takes the values and their text, and returns the new values.
  using Change = std::function<ArrayPointer(const ArrayPointer&, const ArrayPointer&)>;

  Target(std::string name, int column, files::NestedField field = {})
      : name_(std::move(name)), column_(column), field_(std::move(field)) {}

  const std::string& name() const { return name_; }
  int column() const { return column_; }
  const files::NestedField& field() const { return field_; }

  /// Its values, or their text where they are JSON.
  ArrayPointer text(const files::SourcedRows& rows) const;
  /// `column` is that of the rows, or what other targets in it have made of that.
  ArrayPointer changed(const files::SourcedRows& rows, const ArrayPointer& column,
                       const Change& change) const;
  /// JSON tells only by its rows which fields it has. This throws if none of them had this one.
  void check_found(const std::string& source) const;

 private:
  struct Sightings {
    std::atomic<bool> has_rows = false;
    std::atomic<bool> has_field = false;
  };

  ArrayPointer text_of(const files::SourcedRows& rows, const ArrayPointer& values) const;

  std::string name_;
  int column_;
  files::NestedField field_;
  std::shared_ptr<Sightings> sightings_ = std::make_shared<Sightings>();
};

using Targets = std::vector<Target>;

/// Those that `--column` names, or else the table's only column of text.
Targets choose_targets(const Invocation& invocation, const files::InputTable& table);

}  // namespace harrow::cli
