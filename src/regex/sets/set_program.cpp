#include "regex/sets/set_program.hpp"

namespace harrow::regex {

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

SetProgram::SetProgram(const std::vector<SetMember>& members, const Limits& limits)
    : limits_(limits), selector_(compile(members)) {}

std::vector<RequiredAtoms> SetProgram::compile(const std::vector<SetMember>& members) {
  std::vector<RequiredAtoms> atoms;
  atoms.reserve(members.size());
  for (const SetMember& member : members) {
    InterruptCheck::poll();
    as_member(members_.size(),
              [&] { members_.emplace_back(member.pattern, member.flags, limits_); });
    atoms.push_back(find_required_atoms(members_.back().syntax()));
  }
  return atoms;
}

}  // namespace harrow::regex
