#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "base/pool.hpp"
#include "hosts/duckdb/built_in_replace.hpp"

namespace harrow::duckdb {

/// One overload of an SQL function. The stable interface gives a constant as a whole vector, so
/// each call sorts its rows by their settings. Mostly there is one. Where there are many, a setting
/// is left to DuckDB until it has had enough rows to repay its compiling.
class Overload {
 public:
  /// With `only_asks`, it has no text, and tells whether the function takes the other arguments.
  Overload(const SqlFunction& function, std::size_t parameter_count, bool only_asks)
      : function_(function),
        parameters_(function.parameters.substr(0, parameter_count)),
        only_asks_(only_asks) {}

  /// Any number of threads may call this at once.
  void evaluate(Handle input, Handle output);

 private:
  struct Call {
    std::optional<Prepared> prepared;
    bool is_refused = false;
    std::size_t rows_seen = 0;
    std::vector<std::uint32_t> rows;  // of the current vector
  };
  /// A thread's.
  struct State {
    std::unordered_map<std::string, Call> calls;  // by the bytes of their settings
    std::vector<Call*> current;
    std::string key;
    TextGatherer gatherer;
    std::vector<std::uint32_t> rows_left;  // to DuckDB
    std::optional<BuiltInReplace> built_in;
  };

  Call& call_for(State& state, std::span<const InputVector> settings, std::uint32_t row) const;
  bool has_same_setting(std::span<const InputVector> settings, std::uint32_t a,
                        std::uint32_t b) const;
  Setting setting_at(std::span<const InputVector> settings, std::uint32_t row) const;
  void prepare(Call& call, std::span<const InputVector> settings, bool has_few_settings) const;
  void run(State& state, std::span<const InputVector> arguments, Handle output) const;
  void leave_to_duckdb(State& state, std::span<const InputVector> arguments, Handle output) const;
  bool can_leave_rows() const { return only_asks_ || function_.calls_built_in(); }

  const SqlFunction& function_;
  std::string_view parameters_;
  bool only_asks_;
  Pool<State> states_;
};

}  // namespace harrow::duckdb
