#pragma once

#include <deque>
#include <mutex>
#include <utility>
#include <vector>

#include "base/mutex.hpp"
#include "regex/engines/bitstreams/stream_program.hpp"

namespace harrow::regex {

/// All that the bit streams need for one pattern. Programs are built as batches ask for them.
class StreamPlan {
 public:
  StreamPlan(const StepPlan& steps, const Syntax& syntax, StreamClasses classes);

  const StepPlan& steps() const { return steps_; }
  const StreamClasses& classes() const { return classes_; }
  /// For a class that the steps use.
  Register register_of(ClassId id) const { return registers_[id]; }
  /// For `Semantics::marks`, if there are any. It only tells whether a batch has one.
  Register marks() const { return marks_; }
  /// For the first classes. Each of the others has the ASCII members of a stream that it copies.
  const std::vector<ShuftiTable>& ascii_tables() const { return ascii_tables_; }
  const std::vector<Register>& ascii_copies() const { return ascii_copies_; }

  /// A program that is right for the variant, if not always the one special to it.
  const StreamProgram& program(StreamVariant variant) const;

 private:
  const StepPlan& steps_;
  const Syntax& syntax_;
  StreamClasses classes_;
  std::vector<Register> registers_;
  Register marks_ = kZeros;
  std::vector<ShuftiTable> ascii_tables_;
  std::vector<Register> ascii_copies_;
  mutable Mutex mutex_;
  mutable std::deque<std::pair<StreamVariant, StreamProgram>> programs_;
};

}  // namespace harrow::regex
