#pragma once

#ifdef __CUDACC__
#define HARROW_HOST_DEVICE __host__ __device__
#else
#define HARROW_HOST_DEVICE
#endif

// A reference names every field of its record. Only once it is inlined can the compiler drop the
// unused ones, so the access path does not leave inlining to a size estimate.
#ifdef __OPTIMIZE__
#define HARROW_HOST_INLINE __attribute__((always_inline)) inline
#else
#define HARROW_HOST_INLINE inline
#endif
#define HARROW_INLINE HARROW_HOST_DEVICE HARROW_HOST_INLINE

// Marks a loop over records: it is compiled together with the function that it calls.
#define HARROW_LOOP __attribute__((flatten)) inline

// Clang flattens only one level of calls, so it needs this at each of the others.
#if defined(__clang__) && __clang_major__ >= 15 && !defined(__CUDACC__) && defined(__OPTIMIZE__)
#define HARROW_INLINE_CALL [[clang::always_inline]]
#else
#define HARROW_INLINE_CALL
#endif

// Promises that the iterations of the next loop do not depend on each other through memory.
#if defined(__CUDACC__)
#define HARROW_INDEPENDENT_ITERATIONS
#elif defined(__clang__)
// Clang takes the promise for a demand, and warns in the caller's code where it cannot vectorise.
#pragma clang diagnostic ignored "-Wpass-failed"
#define HARROW_INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#else
#define HARROW_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif

#if defined(__CUDACC__) || defined(__clang__)
#define HARROW_UNROLL_AT_MOST(count)
#define HARROW_LEAVE_OUTER_LOOP()
#else
#define HARROW_PRAGMA(text) _Pragma(#text)
#define HARROW_UNROLL_AT_MOST(count) HARROW_PRAGMA(GCC unroll count)
// Keeps GCC from fusing or vectorising the iterations of a loop around the one that matters.
#define HARROW_LEAVE_OUTER_LOOP() asm("")
#endif
