// A bit stream has one bit for each byte of a batch. A stream program computes, for places in the
// pattern, the stream of positions from which the rest of the pattern matches.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "regex/engines/steps/steps.hpp"

namespace harrow::regex {

using Register = std::uint32_t;

/// The streams that a program starts with. One for each class follows them.
enum InputStream : Register {
  kZeros,
  kOnes,
  kRowFirst,    // a row's first byte
  kRowLast,     // a row's last byte
  kRowInner,    // every other byte of a row
  kCharFirst,   // a character's first byte; set only if the batch is decoded
  kCharInner,   // a byte followed by more of its character; likewise
  kFirstClass,  // a class's stream has every byte of its members
};

/// A position between two rows is the end of one and the start of the next, so positions at a
/// row's end have a stream of their own, in which they stand on the row's last byte.
struct Positions {
  Register before_byte = kZeros;
  Register at_end = kZeros;
};

struct StreamOp {
  enum class Kind : std::uint8_t {
    kAnd,       // a & b
    kOr,        // a | b
    kAndNot,    // a & ~b
    kXor,       // a ^ b
    kAhead,     // to[i] = a[i] & b[i] & c[i + amount]
    kBehind,    // to[i] = a[i - 1] & ~b[i]
    kFillBack,  // to[i] = c[i] | (a[i] & b[i] & to[i + 1])
    kToLead,    // a's bits, which end characters, moved to where those begin
    kPack,      // a's bits where b has one, moved together
    kUnpack,    // a's bits, moved apart to where b has one
    kCopy,      // a
    kRepeat,    // to |= a; if that changed it, go back to operation number `amount`
  };

  Kind kind{};
  Register a = kZeros;
  Register b = kZeros;
  Register c = kZeros;
  std::uint32_t amount = 0;
  Register to = kZeros;

  auto operator<=>(const StreamOp&) const = default;
};

inline constexpr std::size_t kMostStreamClasses = 256;

/// The classes that a pattern needs streams of.
struct StreamClasses {
  std::vector<const CharClass*> classes;

  Register register_of(const CharClass& set) const;
};

/// What a program is specialised for. Most batches have no non-ASCII member of most classes, and
/// those classes then advance a byte at a time.
struct StreamVariant {
  std::bitset<kMostStreamClasses> multibyte;  // by class
  bool decoded = false;                       // whether kCharFirst and kCharInner are set
  bool guides = false;                        // whether the walk follows

  bool operator==(const StreamVariant&) const = default;
};

struct StreamProgram {
  std::vector<StreamOp> ops;
  std::size_t register_count = 0;
  /// Where matches start. Unless `Overlap::kPossible`, exactly the starts of all the matches.
  Positions starts;
  /// For a pattern that is one run, the last byte of each match.
  Register last_bytes = kZeros;
  /// By `ChoiceId`: the positions at which that choice leads to a match.
  std::vector<Positions> guides;
};

/// The classes that an assertion looks at: the word's, or LF and then any other line breaks.
std::vector<const CharClass*> classes_of(Assertion assertion, const Semantics& semantics);

Expected<StreamClasses> collect_stream_classes(const StepPlan& plan, const Syntax& syntax);

StreamProgram build_stream_program(const StepPlan& plan, const Syntax& syntax,
                                   const StreamClasses& classes, const StreamVariant& variant);

}  // namespace harrow::regex
