#pragma once

#include <map>
#include <vector>

#include "regex/engines/bitstreams/stream_program.hpp"

namespace harrow::regex {

/// Collects stream operations. It folds constants, computes nothing twice, drops what is not used,
/// and reuses registers so that the streams stay in cache.
class StreamAssembler {
 public:
  explicit StreamAssembler(std::size_t input_count) : input_count_(input_count) {}

  Register both(Register a, Register b);
  Register either(Register a, Register b);
  Register without(Register a, Register b);
  Register differ(Register a, Register b);
  Register ahead(Register a, Register b, Register shifted, std::uint32_t distance);
  Register behind(Register shifted, Register except);
  Register fill_back(Register a, Register b, Register seeds);
  Register to_lead(Register last_bytes);
  /// From a bit a byte to a bit a character, and back.
  Register pack(Register bytes);
  Register unpack(Register characters);

  /// The operations up to `end_loop` run until they add nothing more to the returned register.
  Register begin_loop(Register initial);
  void end_loop(Register total, Register added);

  /// Gives the program its operations, and renumbers the results that it already names.
  void finish(StreamProgram& program);

 private:
  Register emit(StreamOp op);
  Register emit_once(const StreamOp& op);

  std::size_t input_count_;
  std::vector<StreamOp> ops_;  // number i writes register input_count_ + i, unless it is a kRepeat
  std::map<StreamOp, Register> known_;
};

}  // namespace harrow::regex
