/* Harrow's C interface, in libharrow. See docs/c.md.
 *
 * No function throws or aborts. One that fails returns its status, leaves its outputs as they were,
 * and sets this thread's message. Handles are immutable, and safe to share between threads.
 *
 * A struct of options begins with its own size, so that later versions can add to its end. Zeros
 * are its defaults, and a null pointer stands for them all. */
#ifndef HARROW_H
#define HARROW_H

#include <stddef.h>
#include <stdint.h>

#include "harrow/arrow_abi.h"

#ifdef __cplusplus
extern "C" {
#endif

#define HARROW_API __attribute__((visibility("default")))

typedef enum harrow_status {
  HARROW_OK = 0,
  HARROW_BAD_ARGUMENT = 1, /* malformed Arrow data too */
  HARROW_BAD_PATTERN = 2,  /* or template */
  HARROW_BAD_COLUMN_TYPE = 3,
  HARROW_PAST_LIMIT = 4,
  HARROW_OUT_OF_MEMORY = 5,
  HARROW_CANCELLED = 6,
  HARROW_INTERNAL_ERROR = 7
} harrow_status;

enum harrow_flag {
  HARROW_IGNORE_CASE = 2,
  HARROW_MULTILINE = 8,
  HARROW_DOT_ALL = 16,
  HARROW_VERBOSE = 64,
  HARROW_ASCII = 256,
  HARROW_EXT_NEWLINE = 512
};

/* UTF-8, which need not end with a NUL. */
typedef struct harrow_text {
  const char* data;
  size_t size;
} harrow_text;

/* One pattern, or a set. */
typedef struct harrow_pattern harrow_pattern;
/* An operation with its arguments. Between calls it keeps a state for each thread. */
typedef struct harrow_prepared harrow_prepared;

typedef struct harrow_compile_options {
  size_t size;
  const char* dialect; /* "python", "re2", "rust" or "java" */
  uint32_t flags;
  uint64_t max_compiled_bytes;
  uint64_t max_steps;
} harrow_compile_options;

typedef struct harrow_request {
  size_t size;
  const char* operation; /* such as "extract" */
  const int32_t* groups;
  size_t group_count;
  const harrow_text* replacements;
  size_t replacement_count;
  uint64_t most; /* the count of replace, or the maxsplit of split */
  uint8_t literal;
  uint8_t expand;
  uint8_t in_bytes; /* for find */
} harrow_request;

typedef struct harrow_run_options {
  size_t size;
  size_t threads; /* with the caller's; zero is every core */
  /* For the result's buffers, aligned to 64 bytes. Any thread may call them, until the result is
   * released. */
  void* (*allocate)(void* context, size_t bytes);
  void (*free)(void* context, void* data, size_t bytes);
  /* Called on the caller's thread about 20 times a second. Anything but zero ends the call. */
  int (*is_cancelled)(void* context);
  void* context;
} harrow_run_options;

HARROW_API const char* harrow_version(void);
/* Of this thread's last failure, until its next. */
HARROW_API const char* harrow_error_message(void);

HARROW_API harrow_status harrow_compile(harrow_text text, const harrow_compile_options* options,
                                        harrow_pattern** pattern);
HARROW_API harrow_status harrow_compile_set(const harrow_text* members, size_t count,
                                            const harrow_compile_options* options,
                                            harrow_pattern** set);
/* The groups count from 1, and `member` is 0 for a pattern. A name lasts as long as the handle, and
 * is empty if the group has none. */
HARROW_API harrow_status harrow_group_count(const harrow_pattern* pattern, size_t member,
                                            size_t* count);
HARROW_API harrow_status harrow_group_name(const harrow_pattern* pattern, size_t member,
                                           size_t group, const char** name);
HARROW_API void harrow_pattern_free(harrow_pattern* pattern);

/* The pattern may be freed afterwards. */
HARROW_API harrow_status harrow_prepare(const harrow_pattern* pattern,
                                        const harrow_request* request, harrow_prepared** prepared);
/* The column stays the caller's. The caller releases the two result structs, at any later time. */
HARROW_API harrow_status harrow_run(const harrow_prepared* prepared,
                                    const struct ArrowSchema* schema,
                                    const struct ArrowArray* column,
                                    const harrow_run_options* options,
                                    struct ArrowSchema* result_schema, struct ArrowArray* result);
HARROW_API void harrow_prepared_free(harrow_prepared* prepared);

#ifdef __cplusplus
}
#endif

#endif
