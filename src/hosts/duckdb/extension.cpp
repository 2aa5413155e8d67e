// The entry point. For each function it adds `harrow_NAME`, and for those with DuckDB's meaning
// also `harrow_takes_NAME`, by which a macro chooses between that and the built-in.
#include <exception>
#include <mutex>
#include <new>

#include "hosts/duckdb/overload.hpp"

namespace harrow::duckdb {
namespace {

Handle create_result_type(Output output) {
  switch (output) {
    case Output::kBoolean: return api::create_logical_type(TypeId::kBoolean);
    case Output::kInteger: return api::create_logical_type(TypeId::kInteger);
    case Output::kText:
    case Output::kGroup: return api::create_logical_type(TypeId::kVarchar);
    case Output::kTexts:
    case Output::kGroups:
      return api::create_list_type(Type(create_result_type(Output::kText)).handle);
    case Output::kListsOfGroups: break;
  }
  return api::create_list_type(Type(create_result_type(Output::kGroups)).handle);
}

void evaluate(Handle info, Handle input, Handle output) {
  try {
    static_cast<Overload*>(api::scalar_function_get_extra_info(info))->evaluate(input, output);
  } catch (const std::bad_alloc&) {
    api::scalar_function_set_error(info, "Harrow is out of memory");
  } catch (const std::exception& error) {
    api::scalar_function_set_error(info, error.what());
  }
}

void add_function(Handle connection, const SqlFunction& function, bool only_asks) {
  const std::string name = std::string(only_asks ? "harrow_takes_" : "harrow_") + function.name;
  const Owned<api::destroy_scalar_function_set> set(api::create_scalar_function_set(name.c_str()));
  const Type text(api::create_logical_type(TypeId::kVarchar));
  const Type integer(api::create_logical_type(TypeId::kInteger));
  const Type result(create_result_type(only_asks ? Output::kBoolean : function.output));
  for (std::size_t count = function.least_parameters; count <= function.parameters.size();
       ++count) {
    const Owned<api::destroy_scalar_function> own(api::create_scalar_function());
    api::scalar_function_set_name(own.handle, name.c_str());
    if (!only_asks) api::scalar_function_add_parameter(own.handle, text.handle);
    for (const char parameter : function.parameters.substr(0, count))
      api::scalar_function_add_parameter(own.handle, (parameter == 'g' ? integer : text).handle);
    api::scalar_function_set_return_type(own.handle, result.handle);
    api::scalar_function_set_function(own.handle, evaluate);
    api::scalar_function_set_extra_info(own.handle, new Overload(function, count, only_asks),
                                        [](void* kept) { delete static_cast<Overload*>(kept); });
    api::add_scalar_function_to_set(set.handle, own.handle);
  }
  if (api::register_scalar_function_set(connection, set.handle) != kSuccess)
    throw Error("DuckDB refused the function " + name);
}

void load(Handle database) {
  Owned<api::disconnect> connection;
  if (api::connect(database, &connection.handle) != kSuccess)
    throw Error("Harrow could not connect to the database");
  for (const SqlFunction& function : sql_functions()) {
    add_function(connection.handle, function, false);
    if (function.is_duckdbs && !function.calls_built_in())
      add_function(connection.handle, function, true);
  }
}

}  // namespace

extern "C" [[gnu::visibility("default")]] bool harrow_init_c_api(Handle info,
                                                                 const Access* access) {
  const void* functions = access->get_api(info, api::kVersion);
  if (functions == nullptr) return false;
  static std::once_flag once;  // other databases of the process may be reading the table
  std::call_once(
      once, [&] { std::memcpy(static_cast<void*>(api::table), functions, sizeof api::table); });
  try {
    load(*access->get_database(info));
    return true;
  } catch (const std::exception& error) {
    access->set_error(info, error.what());
    return false;
  }
}

}  // namespace harrow::duckdb
