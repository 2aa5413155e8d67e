#pragma once

#include <string>
#include <vector>

#include "harrow/regex/extractor.hpp"

namespace harrow {

/// Text of the form `key=value key="other value"`, known as logfmt, with a field for each key.
///
/// A key that comes again in a row is `key_2`, `key_3` and so on. Words that are no pair are passed
/// over. It runs on the CPU.
class Pairs : public FieldList {
 public:
  static constexpr std::size_t kMostKeys = 1000;

  Pairs() : FieldList({}) {}

  /// Adds a field of text, unless there is one of that name. Throws `LimitError` past `kMostKeys`.
  void add_key(std::string_view key);
  /// Adds the column's, in the order in which they first appear.
  void add_keys_of(const Column& column);
  /// Makes a key that has no field a `ConversionError`. Otherwise it is passed over.
  void refuse_other_keys() { refuses_other_keys_ = true; }

  /// A row without any pair is null. A key that a row lacks is null in it.
  Records extract(const Column& column, OnError on_error = OnError::kThrow) const;

 private:
  bool refuses_other_keys_ = false;
};

/// The `ConversionError` for a key that has no field.
class UnknownKeyError : public ConversionError {
 public:
  using ConversionError::ConversionError;
};

}  // namespace harrow
