#include "regex/sets/set_program.hpp"

#include <algorithm>

#include "regex/syntax/compiled_size.hpp"

namespace harrow::regex {
namespace {

/// Each member has its own classes, about 33 KB for `\w` and `\d`, and sets of 10,000 are in use.
constexpr std::size_t kLimitsPerSet = 4;

void check_set_size(std::size_t bytes, std::size_t limit) {
  const std::size_t needed = (bytes + kLimitsPerSet - 1) / kLimitsPerSet;
  if (needed <= limit) return;
  throw LimitError("with it, the compiled set would be past " + std::to_string(kLimitsPerSet) +
                   " times the limit of " + std::to_string(limit) +
                   " bytes: split it, or raise the limit on compiled bytes to at least " +
                   std::to_string(needed));
}

}  // namespace

void as_member(std::size_t index, const std::function<void()>& work) {
  const auto named = [&](const Error& error) {
    return "pattern " + std::to_string(index) + " of the set: " + error.what();
  };
  try {
    work();
  } catch (const PatternError& error) {
    throw PatternError(named(error), error.position(), index);
  } catch (const LimitError& error) {
    throw LimitError(named(error));
  } catch (const Error& error) {
    throw Error(named(error));
  }
}

SetProgram::SetProgram(const std::vector<SetMember>& members, const Limits& limits,
                       const Program::Rewrite& rewrite)
    : limits_(limits), selector_(compile(members, rewrite)) {}

std::vector<RequiredAtoms> SetProgram::compile(const std::vector<SetMember>& members,
                                               const Program::Rewrite& rewrite) {
  std::vector<RequiredAtoms> atoms;
  atoms.reserve(members.size());
  std::size_t bytes = 0;
  for (const SetMember& member : members) {
    InterruptCheck::poll();
    as_member(members_.size(), [&] {
      if (member.dialect != members.front().dialect) {
        throw Error(std::string("its dialect is ") + name_of(member.dialect) +
                    ", but a set has one dialect, which here is " +
                    name_of(members.front().dialect));
      }
      const Program& program =
          members_.emplace_back(member.pattern, member.dialect, member.flags, limits_, rewrite);
      bytes += sizeof program + member.pattern.size() + compiled_size(program.syntax());
      check_set_size(bytes, limits_.compiled_bytes);
    });
    tallest_tree_ = std::max(tallest_tree_, members_.back().syntax().root.height);
    atoms.push_back(find_required_atoms(members_.back().syntax()));
  }
  return atoms;
}

}  // namespace harrow::regex
