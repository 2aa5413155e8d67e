#include "harrow/harrow.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <variant>

#include "harrow/regex/prepared.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are C's
struct harrow_pattern {
  std::variant<harrow::Pattern, harrow::PatternSet> compiled;
};

struct harrow_prepared {
  harrow::Prepared prepared;
};
// NOLINTEND(readability-identifier-naming)

namespace {

using namespace harrow;

/// Of a fixed size, so that reporting a lack of memory needs none.
thread_local char last_message[1024];

struct Cancelled : std::exception {};

harrow_status fail(harrow_status status, const char* message) {
  std::size_t size = strnlen(message, sizeof last_message - 1);
  while (size > 0 && (message[size] & 0xC0) == 0x80) --size;
  *std::copy_n(message, size, last_message) = '\0';
  return status;
}

harrow_status guarded(const auto& work) noexcept {
  try {
    work();
    return HARROW_OK;
  } catch (const PatternError& error) {
    return fail(HARROW_BAD_PATTERN, error.what());
  } catch (const ColumnTypeError& error) {
    return fail(HARROW_BAD_COLUMN_TYPE, error.what());
  } catch (const LimitError& error) {
    return fail(HARROW_PAST_LIMIT, error.what());
  } catch (const Error& error) {
    return fail(HARROW_BAD_ARGUMENT, error.what());
  } catch (const std::bad_alloc&) {
    return fail(HARROW_OUT_OF_MEMORY, "out of memory");
  } catch (const Cancelled&) {
    return fail(HARROW_CANCELLED, "the call was cancelled");
  } catch (const std::exception& error) {
    return fail(HARROW_INTERNAL_ERROR, error.what());
  }
}

template <class T>
T& given(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error(std::string(name) + " is null");
  return *pointer;
}

template <class T>
std::span<const T> items(const T* first, std::size_t count, const char* name) {
  return {count == 0 ? first : &given(first, name), count};
}

std::string copy_of(harrow_text text) {
  const std::span<const char> bytes = items(text.data, text.size, "a text's data");
  return {bytes.begin(), bytes.end()};
}

/// A program that was built with an earlier header has fewer fields, and with a later one more.
template <class Options>
Options read_options(const Options* options) {
  Options known{};
  if (options == nullptr) return known;
  if (options->size < sizeof options->size) throw Error("the options' size is not set");
  const auto* bytes = reinterpret_cast<const char*>(options);
  const std::size_t shared = std::min(options->size, sizeof known);
  if (std::any_of(bytes + shared, bytes + options->size, [](char byte) { return byte != 0; }))
    throw Error("an option is set that this version of Harrow does not have");
  std::memcpy(&known, bytes, shared);
  return known;
}

struct Settings {
  explicit Settings(const harrow_compile_options* asked) {
    const harrow_compile_options options = read_options(asked);
    if (options.dialect != nullptr) dialect = parse_dialect(options.dialect);
    flags = options.flags;
    if (options.max_compiled_bytes != 0) limits.compiled_bytes = options.max_compiled_bytes;
    if (options.max_steps != 0) limits.steps_per_row = options.max_steps;
  }

  Dialect dialect = Dialect::kPython;
  Flags flags;
  Limits limits;
};

const std::vector<std::string>& names_of(const harrow_pattern* handle, std::size_t member) {
  const auto& compiled = given(handle, "the pattern").compiled;
  const auto* set = std::get_if<PatternSet>(&compiled);
  if (member >= (set != nullptr ? set->size() : 1))
    throw Error("there is no member " + std::to_string(member));
  return set != nullptr ? set->group_names(member) : std::get<Pattern>(compiled).group_names();
}

class CallersAllocator final : public Allocator {
 public:
  explicit CallersAllocator(const harrow_run_options& options) : options_(options) {
    if (options.allocate == nullptr || options.free == nullptr)
      throw Error("an allocator needs both allocate and free");
  }

  void* allocate(std::size_t bytes) const noexcept override {
    return options_.allocate(options_.context, bytes);
  }
  void free(void* data, std::size_t bytes) const noexcept override {
    options_.free(options_.context, data, bytes);
  }

 private:
  harrow_run_options options_;
};

}  // namespace

const char* harrow_version() { return HARROW_VERSION; }

const char* harrow_error_message() { return last_message; }

harrow_status harrow_compile(harrow_text text, const harrow_compile_options* options,
                             harrow_pattern** pattern) {
  return guarded([&] {
    harrow_pattern*& out = given(pattern, "the place for the pattern");
    const auto [dialect, flags, limits] = Settings(options);
    out = new harrow_pattern{Pattern(copy_of(text), dialect, flags, limits)};
  });
}

harrow_status harrow_compile_set(const harrow_text* members, size_t count,
                                 const harrow_compile_options* options, harrow_pattern** set) {
  return guarded([&] {
    harrow_pattern*& out = given(set, "the place for the set");
    const auto [dialect, flags, limits] = Settings(options);
    std::vector<SetMember> copies;
    for (const harrow_text text : items(members, count, "the list of members"))
      copies.push_back({copy_of(text), flags, dialect});
    out = new harrow_pattern{PatternSet(copies, limits)};
  });
}

harrow_status harrow_group_count(const harrow_pattern* pattern, size_t member, size_t* count) {
  return guarded(
      [&] { given(count, "the place for the count") = names_of(pattern, member).size(); });
}

harrow_status harrow_group_name(const harrow_pattern* pattern, size_t member, size_t group,
                                const char** name) {
  return guarded([&] {
    const std::vector<std::string>& names = names_of(pattern, member);
    if (group == 0 || group > names.size())
      throw Error("there is no group " + std::to_string(group));
    given(name, "the place for the name") = names[group - 1].c_str();
  });
}

void harrow_pattern_free(harrow_pattern* pattern) { delete pattern; }

harrow_status harrow_prepare(const harrow_pattern* pattern, const harrow_request* request,
                             harrow_prepared** prepared) {
  return guarded([&] {
    harrow_prepared*& out = given(prepared, "the place for the operation");
    const harrow_request asked = read_options(request);
    Request own{.operation = &given(asked.operation, "the operation's name"),
                .most = asked.most,
                .literal = asked.literal != 0,
                .expand = asked.expand != 0,
                .in_bytes = asked.in_bytes != 0};
    for (const std::int32_t group : items(asked.groups, asked.group_count, "the list of groups"))
      own.groups.emplace_back(group);
    for (const harrow_text text :
         items(asked.replacements, asked.replacement_count, "the list of replacements")) {
      own.replacements.push_back(copy_of(text));
    }
    out = std::visit([&](const auto& compiled) { return new harrow_prepared{{compiled, own}}; },
                     given(pattern, "the pattern").compiled);
  });
}

harrow_status harrow_run(const harrow_prepared* prepared, const ArrowSchema* schema,
                         const ArrowArray* column, const harrow_run_options* options,
                         ArrowSchema* result_schema, ArrowArray* result) {
  return guarded([&] {
    ArrowSchema& out_schema = given(result_schema, "the place for the result's schema");
    ArrowArray& out_array = given(result, "the place for the result");
    const harrow_run_options asked = read_options(options);
    Resources resources{asked.threads};
    if (asked.allocate != nullptr || asked.free != nullptr)
      resources.allocator = std::make_shared<CallersAllocator>(asked);
    const InterruptCheck check([&] {
      if (asked.is_cancelled != nullptr && asked.is_cancelled(asked.context) != 0)
        throw Cancelled();
    });
    const Column text(given(schema, "the schema"), given(column, "the column"));
    ArrowSchema own_schema;
    ArrowArray own_array;
    given(prepared, "the operation").prepared.run(text, resources).export_to(own_schema, own_array);
    out_schema = own_schema;
    out_array = own_array;
  });
}

void harrow_prepared_free(harrow_prepared* prepared) { delete prepared; }
