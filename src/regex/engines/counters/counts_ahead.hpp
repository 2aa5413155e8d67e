// A cursor over the lines of counts. They are computed backwards, yet read forwards, and to keep
// them all would take hundreds of bytes for each of the row's. So the first pass keeps only those
// at the borders of blocks, and a block is computed again when the cursor enters it. Memory then
// grows with the square root of the row's length.
#pragma once

#include "regex/engines/counters/count_step.hpp"

namespace harrow::regex {

/// Where things lie among the words of `Area::kCounts`, for one row. The walk's slots come first.
struct CountLayout {
  CountLayout() = default;
  HARROW_INLINE CountLayout(const CounterMachine& machine, std::uint32_t size, bool has_bits)
      : looks{machine.backtracker.slot_count, size / 32 + 1},
        line_words(1 + std::size_t{machine.widest_part} * kOutlineWords +
                   (has_bits ? machine.bit_words : 0)) {
    // A row that is one block is computed only once.
    constexpr std::size_t kSmallBlockWords = 1 << 15;
    while (block_lines * block_lines < size || block_lines * line_words < kSmallBlockWords)
      block_lines *= 2;
    block_lines = std::min<std::size_t>(block_lines, size + 1);
    lines = looks.word_of(machine.look_count, 0);
    borders = lines + (block_lines + 1) * line_words;
    words = borders + (size / block_lines + 1) * line_words;
  }

  /// A line's position is in the word before it. Lines count from the block's end.
  HARROW_INLINE std::size_t line(std::size_t index) const { return lines + index * line_words + 1; }
  /// A block's line 0, which is also the last line of the block behind it.
  HARROW_INLINE std::size_t border(std::size_t block) const {
    return borders + block * line_words + 1;
  }

  LookBits looks{};
  std::size_t line_words = 0;
  std::size_t block_lines = 1;
  std::size_t lines = 0;
  std::size_t borders = 0;
  std::size_t words = 0;
};

/// With the scratch, all that a cursor keeps. Blocks count from the row's end.
struct CountPlace {
  std::uint32_t block;
  std::uint32_t line;
};

template <class Text, class Scratch>
class CountsAhead {
 public:
  HARROW_INLINE CountsAhead(const CounterMachine& machine, Scratch& scratch)
      : machine_(machine), scratch_(scratch), store_(scratch) {}

  HARROW_INLINE void resume(const Text& text, bool has_bits, CountPlace place) {
    text_ = text;
    has_bits_ = has_bits;
    layout_ = CountLayout(machine_, text.size, has_bits);
    place_ = place;
  }
  HARROW_INLINE CountPlace place() const { return place_; }
  HARROW_INLINE const CountStore<Scratch>& store() const { return store_; }

  /// Makes room for the row. Returns false if there is none.
  HARROW_INLINE bool reserve() {
    if (!scratch_.reserve(Area::kCounts, layout_.words)) return false;
    for (std::size_t i = layout_.looks.first; i < layout_.lines; ++i) store_.word(i) = 0;
    return true;
  }
  HARROW_INLINE bool look_holds(std::uint32_t index, std::uint32_t at) const {
    return (store_.word(layout_.looks.word_of(index, at)) >> at % 32 & 1) != 0;
  }
  HARROW_INLINE void note_look(std::uint32_t index, std::uint32_t at, bool holds) {
    std::uint32_t& word = store_.word(layout_.looks.word_of(index, at));
    word = (word & ~(1U << at % 32)) | (holds ? 1U << at % 32 : 0);
  }

  /// Notes where a look with a body of its own holds. Returns false if the outlines cannot tell.
  HARROW_HOST_DEVICE bool count_look(std::uint32_t index) {
    const CounterLook& look = machine_.looks[index];
    const CountStep<Text, Scratch> steps = steps_of(look.body);
    const std::uint32_t last = look.look.is_behind ? text_.size : 0;
    LineStep step{layout_.line(0), text_.size - last};
    for (std::uint32_t line = 1; steps.compute(step); ++line) {
      note_look(index, step.at,
                store_.is_empty(shape_of(look.body).set_of(step.line, look.body.start)) ==
                    look.look.is_negated);
      if (step.at == last) return true;
      if (line % kLinesBetweenPauses == 0) scratch_.pause();
      const Character passed =
          look.look.is_behind ? character_at(text_, step.at) : character_before(text_, step.at);
      step = {layout_.line(line % 2),
              look.look.is_behind ? step.at + passed.length : step.at - passed.length, step.line,
              passed.point};
    }
    return false;
  }

  /// Goes to the row's start. It requires the looks.
  HARROW_HOST_DEVICE void open() {
    place_.line = 0;
    store_.word(layout_.line(0) - 1) = text_.size;
    steps_of(machine_.main).compute({layout_.line(0), text_.size});
    std::uint32_t block = 0;
    do {
      copy_line(layout_.border(block), layout_.line(place_.line));
      fill(block++);
    } while (position() > 0);
  }

  HARROW_INLINE std::uint32_t position() const {
    return store_.word(layout_.line(place_.line) - 1);
  }
  /// The state's set at the position.
  HARROW_INLINE CountSet operator[](Address state) const {
    return set_of(layout_.line(place_.line), state);
  }

  /// Passes one character.
  HARROW_INLINE void advance() {
    if (--place_.line == 0 && place_.block > 0) fill(place_.block - 1);
  }

  /// From now on, no match ends at this position.
  HARROW_HOST_DEVICE void forbid_match_here() {
    LineStep step{.line = layout_.line(place_.line), .at = position(), .may_match = false};
    if (step.at < text_.size) {
      step.line_beyond = layout_.line(place_.line - 1);
      step.between = character_at(text_, step.at).point;
    }
    steps_of(machine_.main).compute(step);
  }

 private:
  static constexpr std::uint32_t kLinesBetweenPauses = 1024;

  HARROW_INLINE CountStep<Text, Scratch> steps_of(const CounterPart& part) const {
    return {shape_of(part), machine_.backtracker.classes, store_, text_, layout_.looks};
  }
  HARROW_INLINE LineShape shape_of(const CounterPart& part) const {
    return {machine_.states + part.first, part.size, has_bits_};
  }
  HARROW_INLINE CountSet set_of(std::size_t line, Address state) const {
    return shape_of(machine_.main).set_of(line, state);
  }
  HARROW_HOST_DEVICE void copy_line(std::size_t to, std::size_t from) const {
    store_.word(to - 1) = store_.word(from - 1);
    for (Address state = 0; state < machine_.main.size; ++state)
      store_.copy(set_of(to, state), set_of(from, state));
  }

  [[gnu::noinline]] HARROW_HOST_DEVICE void fill(std::uint32_t block) {
    if (block > 0) scratch_.pause();
    const CountStep<Text, Scratch> steps = steps_of(machine_.main);
    copy_line(layout_.line(0), layout_.border(block));
    place_ = {block, 0};
    for (std::uint32_t at = position(); at > 0 && place_.line < layout_.block_lines;) {
      const Character passed = character_before(text_, at);
      const std::size_t line = layout_.line(++place_.line);
      store_.word(line - 1) = at -= passed.length;
      steps.compute({line, at, line - layout_.line_words, passed.point});
    }
  }

  const CounterMachine& machine_;
  Scratch& scratch_;
  CountStore<Scratch> store_;
  Text text_{};
  bool has_bits_ = false;
  CountLayout layout_;
  CountPlace place_{};
};

}  // namespace harrow::regex
