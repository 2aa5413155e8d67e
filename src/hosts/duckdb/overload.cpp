#include "hosts/duckdb/overload.hpp"

#include <algorithm>
#include <array>

namespace harrow::duckdb {
namespace {

constexpr std::size_t kMostKeptCalls = 256;
constexpr std::size_t kFewSettings = 4;
// DuckDB compiles a pattern from a column for each row, but a replacement costs it nothing.
constexpr std::size_t kRowsThatRepayPattern = 64;
constexpr std::size_t kRowsThatRepayReplacement = 512;

}  // namespace

/// Equal strings at different addresses count as different, which only costs a lookup.
bool Overload::has_same_setting(std::span<const InputVector> settings, std::uint32_t a,
                                std::uint32_t b) const {
  for (std::size_t i = 0; i < settings.size(); ++i) {
    const InputVector& values = settings[i];
    const bool is_same = parameters_[i] == 'g'
                             ? values.integer(a) == values.integer(b)
                             : std::memcmp(&values.text(a), &values.text(b), sizeof(String)) == 0;
    if (!is_same) return false;
  }
  return true;
}

Overload::Call& Overload::call_for(State& state, std::span<const InputVector> settings,
                                   std::uint32_t row) const {
  state.key.clear();
  for (std::size_t i = 0; i < settings.size(); ++i) {
    const bool is_group = parameters_[i] == 'g';
    const std::uint32_t number = is_group ? settings[i].integer(row) : settings[i].text(row).length;
    state.key.append(reinterpret_cast<const char*>(&number), sizeof number);
    if (!is_group) state.key += settings[i].text(row).view();
  }
  return state.calls[state.key];
}

Setting Overload::setting_at(std::span<const InputVector> settings, std::uint32_t row) const {
  Setting setting;
  for (std::size_t i = 0; i < settings.size(); ++i) {
    switch (parameters_[i]) {
      case 'p': setting.pattern = settings[i].text(row).view(); break;
      case 'r': setting.replacement = settings[i].text(row).view(); break;
      case 'o': setting.options = settings[i].text(row).view(); break;
      default: setting.group = settings[i].integer(row);
    }
  }
  return setting;
}

void Overload::prepare(Call& call, std::span<const InputVector> settings,
                       bool has_few_settings) const {
  call.rows_seen += call.rows.size();
  const std::size_t enough = only_asks_ ? kRowsThatRepayPattern : kRowsThatRepayReplacement;
  if (can_leave_rows() && !has_few_settings && call.rows_seen < enough) return;
  const Setting setting = setting_at(settings, call.rows[0]);
  try {
    call.prepared = prepare_call(function_, setting);
  } catch (const Error&) {
    if (!can_leave_rows()) throw;
    call.is_refused = true;
  }
}

void Overload::run(State& state, std::span<const InputVector> arguments, Handle output) const {
  const std::span<const InputVector> settings = arguments.last(parameters_.size());
  // DuckDB asks about a constant with one row, as it plans.
  const bool is_folding =
      only_asks_ && state.current.size() == 1 && state.current[0]->rows.back() == 0;
  for (Call* call : state.current) {
    if (!call->prepared && !call->is_refused)
      prepare(*call, settings, state.current.size() <= kFewSettings);
    if (!call->prepared ||
        (is_folding && is_rewritten_by_duckdb(function_, setting_at(settings, 0)))) {
      state.rows_left.insert(state.rows_left.end(), call->rows.begin(), call->rows.end());
    } else if (only_asks_) {
      auto* answers = static_cast<bool*>(api::vector_get_data(output));
      for (const std::uint32_t row : call->rows) answers[row] = true;
    } else {
      for (Rows rows = call->rows; !rows.empty();) {
        const Column column = state.gatherer.gather(arguments[0], rows);
        write_result(function_.output, call->prepared->run(column, {.threads = 1}),
                     rows.first(column.size()), output);
        rows = rows.subspan(column.size());
      }
    }
    call->rows.clear();
  }
  state.current.clear();
  if (state.calls.size() > kMostKeptCalls) state.calls.clear();
}

void Overload::leave_to_duckdb(State& state, std::span<const InputVector> arguments,
                               Handle output) const {
  if (only_asks_) {
    auto* answers = static_cast<bool*>(api::vector_get_data(output));
    for (const std::uint32_t row : state.rows_left) answers[row] = false;
  } else {
    if (!state.built_in) state.built_in.emplace();
    state.built_in->run(arguments, state.rows_left, output);
  }
  state.rows_left.clear();
}

void Overload::evaluate(Handle input, Handle output) {
  // After an error the state is not put back.
  std::shared_ptr<State> state = states_.take();
  if (!state) state = std::make_shared<State>();
  std::array<InputVector, 4> storage;
  const std::span<InputVector> arguments(storage.data(), (only_asks_ ? 0 : 1) + parameters_.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) arguments[i] = InputVector(input, i);
  const std::span<const InputVector> settings = arguments.last(parameters_.size());
  const bool may_have_nulls = std::ranges::any_of(
      arguments, [](const InputVector& own) { return own.validity != nullptr; });

  Call* call = nullptr;
  for (std::uint32_t row = 0, rows = api::data_chunk_get_size(input); row < rows; ++row) {
    const auto is_valid = [&](const InputVector& own) { return own.is_valid(row); };
    if (may_have_nulls && !std::ranges::all_of(arguments, is_valid)) {
      set_null(output, row);
      continue;
    }
    if (call == nullptr || !has_same_setting(settings, call->rows.back(), row)) {
      if (state->current.size() > kMostKeptCalls) {
        if (can_leave_rows()) {
          state->rows_left.push_back(row);
          continue;
        }
        run(*state, arguments, output);
      }
      call = &call_for(*state, settings, row);
      if (call->rows.empty()) state->current.push_back(call);
    }
    call->rows.push_back(row);
  }
  run(*state, arguments, output);
  if (!state->rows_left.empty()) leave_to_duckdb(*state, arguments, output);
  state->gatherer.trim();
  states_.put(std::move(state));
}

}  // namespace harrow::duckdb
