// The part of DuckDB's stable C interface, version 1.2.0, that the extension uses. DuckDB hands
// over a table of functions whose order never changes, so each is declared here with its place.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace harrow::duckdb {

using Index = std::uint64_t;
using Handle = void*;

enum class TypeId : int { kBoolean = 1, kInteger = 4, kBigint = 5, kVarchar = 17 };
inline constexpr int kSuccess = 0;

/// A value of a VARCHAR vector. A short one starts at `prefix` and runs on.
struct String {
  static constexpr std::uint32_t kLongestInline = 12;

  std::string_view view() const { return {length <= kLongestInline ? prefix : pointer, length}; }

  std::uint32_t length;
  char prefix[4];
  const char* pointer;
};

struct ListEntry {
  Index offset;
  Index length;
};

/// A query's, whose fields are DuckDB's own business.
struct QueryResult {
  std::uint64_t fields[6];
};

/// What DuckDB gives to an extension's entry point.
struct Access {
  void (*set_error)(Handle info, const char* message);
  Handle* (*get_database)(Handle info);
  const void* (*get_api)(Handle info, const char* version);
};

namespace api {

inline constexpr const char* kVersion = "v1.2.0";
inline constexpr std::size_t kPlacesUsed = 307;
/// A copy, since DuckDB's own lasts only while the extension loads.
inline void (*table[kPlacesUsed])();

template <std::size_t kPlace, class Signature>
struct Function;

template <std::size_t kPlace, class Result, class... Parameters>
struct Function<kPlace, Result(Parameters...)> {
  static_assert(kPlace < kPlacesUsed);

  Result operator()(Parameters... arguments) const {
    return reinterpret_cast<Result (*)(Parameters...)>(table[kPlace])(arguments...);
  }
};

using Evaluate = void (*)(Handle info, Handle input, Handle output);

inline constexpr Function<1, int(const char*, Handle*, Handle, char**)> open_ext;
inline constexpr Function<2, void(Handle*)> close;
inline constexpr Function<3, int(Handle, Handle*)> connect;
inline constexpr Function<6, void(Handle*)> disconnect;
inline constexpr Function<8, int(Handle*)> create_config;
inline constexpr Function<11, int(Handle, const char*, const char*)> set_config;
inline constexpr Function<12, void(Handle*)> destroy_config;
inline constexpr Function<13, int(Handle, const char*, QueryResult*)> query;
inline constexpr Function<14, void(QueryResult*)> destroy_result;
inline constexpr Function<21, const char*(QueryResult*)> result_error;
inline constexpr Function<156, Handle(TypeId)> create_logical_type;
inline constexpr Function<159, Handle(Handle)> create_list_type;
inline constexpr Function<184, void(Handle*)> destroy_logical_type;
inline constexpr Function<187, void(Handle*)> destroy_data_chunk;
inline constexpr Function<190, Handle(Handle, Index)> data_chunk_get_vector;
inline constexpr Function<191, Index(Handle)> data_chunk_get_size;
inline constexpr Function<194, void*(Handle)> vector_get_data;
inline constexpr Function<195, std::uint64_t*(Handle)> vector_get_validity;
inline constexpr Function<196, void(Handle)> vector_ensure_validity_writable;
inline constexpr Function<198, void(Handle, Index, const char*, Index)>
    vector_assign_string_element_len;
inline constexpr Function<199, Handle(Handle)> list_vector_get_child;
inline constexpr Function<200, Index(Handle)> list_vector_get_size;
inline constexpr Function<201, int(Handle, Index)> list_vector_set_size;
inline constexpr Function<202, int(Handle, Index)> list_vector_reserve;
inline constexpr Function<209, Handle()> create_scalar_function;
inline constexpr Function<210, void(Handle*)> destroy_scalar_function;
inline constexpr Function<211, void(Handle, const char*)> scalar_function_set_name;
inline constexpr Function<215, void(Handle, Handle)> scalar_function_add_parameter;
inline constexpr Function<216, void(Handle, Handle)> scalar_function_set_return_type;
inline constexpr Function<217, void(Handle, void*, void (*)(void*))> scalar_function_set_extra_info;
inline constexpr Function<218, void(Handle, Evaluate)> scalar_function_set_function;
inline constexpr Function<219, int(Handle, Handle)> register_scalar_function;
inline constexpr Function<220, void*(Handle)> scalar_function_get_extra_info;
inline constexpr Function<221, void(Handle, const char*)> scalar_function_set_error;
inline constexpr Function<222, Handle(const char*)> create_scalar_function_set;
inline constexpr Function<223, void(Handle*)> destroy_scalar_function_set;
inline constexpr Function<224, int(Handle, Handle)> add_scalar_function_to_set;
inline constexpr Function<225, int(Handle, Handle)> register_scalar_function_set;
inline constexpr Function<306, Handle(QueryResult)> fetch_chunk;

}  // namespace api

/// Destroys one of DuckDB's objects.
template <const auto& kDestroy, class T = Handle>
struct Owned {
  explicit Owned(T owned = {}) : handle(owned) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { kDestroy(&handle); }

  T handle;
};

using Type = Owned<api::destroy_logical_type>;

}  // namespace harrow::duckdb
