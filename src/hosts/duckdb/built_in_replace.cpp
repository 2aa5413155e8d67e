#include "hosts/duckdb/built_in_replace.hpp"

#include <algorithm>
#include <new>

namespace harrow::duckdb {
namespace {

constexpr std::size_t kOptions = 3;

}  // namespace

BuiltInReplace::BuiltInReplace() {
  Owned<api::destroy_config> config;
  if (api::create_config(&config.handle) != kSuccess) throw std::bad_alloc();
  api::set_config(config.handle, "threads", "1");
  api::set_config(config.handle, "enable_external_access", "false");
  if (api::open_ext(nullptr, &database_.handle, config.handle, nullptr) != kSuccess ||
      api::connect(database_.handle, &connection_.handle) != kSuccess) {
    throw Error("Harrow could not open a database in memory");
  }
  const Owned<api::destroy_scalar_function> function(api::create_scalar_function());
  const Type number(api::create_logical_type(TypeId::kBigint));
  api::scalar_function_set_name(function.handle, "argument");
  api::scalar_function_add_parameter(function.handle, number.handle);
  api::scalar_function_add_parameter(function.handle, number.handle);
  api::scalar_function_set_return_type(function.handle,
                                       Type(api::create_logical_type(TypeId::kVarchar)).handle);
  api::scalar_function_set_function(function.handle, read_argument);
  api::scalar_function_set_extra_info(function.handle, this, nullptr);
  if (api::register_scalar_function(connection_.handle, function.handle) != kSuccess)
    throw Error("DuckDB refused the function argument");
}

void BuiltInReplace::read_argument(Handle info, Handle input, Handle output) {
  const auto& self = *static_cast<const BuiltInReplace*>(api::scalar_function_get_extra_info(info));
  const auto* places = static_cast<const Index*>(InputVector(input, 0).data);
  const auto* numbers = static_cast<const Index*>(InputVector(input, 1).data);
  auto* strings = static_cast<String*>(api::vector_get_data(output));
  for (Index i = 0, count = api::data_chunk_get_size(input); i < count; ++i)
    strings[i] = self.arguments_[places[i]].text(self.rows_[numbers[i]]);
}

/// An argument that all rows share is a constant, so that DuckDB compiles such a pattern once.
std::string BuiltInReplace::query() const {
  std::string text = "SELECT regexp_replace(argument(0, range)";
  for (std::size_t place = 1; place < arguments_.size(); ++place) {
    const auto value_at = [&](std::uint32_t row) { return arguments_[place].text(row).view(); };
    const bool is_constant = std::ranges::all_of(
        rows_, [first = value_at(rows_[0])](std::string_view own) { return own == first; },
        value_at);
    if (place == kOptions && !is_constant) throw Error("the options must be a constant");
    text += ", argument(" + std::to_string(place) + (is_constant ? ", 0)" : ", range)");
  }
  return text + ") FROM range(" + std::to_string(rows_.size()) + ")";
}

void BuiltInReplace::run(std::span<const InputVector> arguments, Rows rows, Handle output) {
  arguments_ = arguments;
  rows_ = rows;
  Owned<api::destroy_result, QueryResult> result;
  if (api::query(connection_.handle, query().c_str(), &result.handle) != kSuccess) {
    // The message begins with its kind, which the caller's DuckDB adds again.
    constexpr std::string_view kEndOfKind = "Error: ";
    const std::string message = api::result_error(&result.handle);
    const std::size_t at = message.find(kEndOfKind);
    throw Error(at == std::string::npos ? message : message.substr(at + kEndOfKind.size()));
  }
  while (!rows.empty()) {
    const Owned<api::destroy_data_chunk> chunk(api::fetch_chunk(result.handle));
    if (chunk.handle == nullptr) throw std::bad_alloc();
    const InputVector texts(chunk.handle, 0);
    const Index count = api::data_chunk_get_size(chunk.handle);
    for (Index i = 0; i < count; ++i) {
      const std::string_view text = texts.text(i).view();
      api::vector_assign_string_element_len(output, rows[i], text.data(), text.size());
    }
    rows = rows.subspan(count);
  }
}

}  // namespace harrow::duckdb
