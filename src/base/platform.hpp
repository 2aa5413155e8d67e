// What Linux and macOS do in different ways, or only one of them does.
#pragma once

#include <clocale>
#include <cstddef>
#include <cstdint>
#include <string>

#ifdef __APPLE__
#include <xlocale.h>
#endif

namespace harrow::platform {

/// For `newlocale`: one that is always there.
#ifdef __APPLE__
inline constexpr const char* kUtf8Locale = "UTF-8";
#else
inline constexpr const char* kUtf8Locale = "C.UTF-8";
#endif

/// Those that this process may run on.
std::size_t available_cores();
/// Zero if it is not known.
std::size_t first_cache_bytes();
/// The lowest address of this thread's stack, or zero if it is not known.
std::uintptr_t stack_end();

/// Only advice: small pages work too.
void prefer_huge_pages(void* pages, std::size_t bytes);
/// Grows a mapping without copying it. Null if that cannot be done, and it is then as it was.
void* remap_pages(void* pages, std::size_t bytes, std::size_t new_bytes);
/// Keeps the C library from holding a heap for each thread.
void share_heaps_between_threads();

/// Takes the disk's room for a file of this size, which may lengthen it. Returns an `errno`.
int reserve_file_bytes(int descriptor, std::size_t bytes);
/// Extended attributes and access lists, as far as it can.
void copy_file_attributes(const std::string& from, int to);

}  // namespace harrow::platform
