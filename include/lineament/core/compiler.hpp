// Which compilers are supported, and the extensions that are used where there are any. Defining
// LINEAMENT_STANDARD_CPP turns those off: the library is then in standard C++ alone, as MSVC gets it.
#pragma once

// An #error would be followed by hundreds of others. A missing file stops the compiler at once.
#if (defined(_MSVC_LANG) ? _MSVC_LANG : __cplusplus) < 202002L || \
    (defined(__clang__) && __clang_major__ < 14) ||               \
    (defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 11) || (defined(_MSC_VER) && _MSC_VER < 1930)
#include <lineament needs -std=c++20, and g++ 11, clang 14, MSVC 2022 or later>
#endif

#if defined(__GNUC__) && !defined(LINEAMENT_STANDARD_CPP)
#define LINEAMENT_GNU
#define LINEAMENT_NOINLINE [[gnu::noinline]]
#define LINEAMENT_COLD [[gnu::cold, gnu::noinline]]
#define LINEAMENT_FLATTEN [[gnu::flatten]]
#define LINEAMENT_PRAGMA(words) _Pragma(#words)
/// Marks a kernel's body and helpers, which get their instruction set from the wrapper that inlines them.
#define LINEAMENT_KERNEL __attribute__((always_inline))
#else
#define LINEAMENT_NOINLINE
#define LINEAMENT_COLD
#define LINEAMENT_FLATTEN
#define LINEAMENT_PRAGMA(words)
#define LINEAMENT_KERNEL
#endif

#define LINEAMENT_UNROLL(times) LINEAMENT_PRAGMA(GCC unroll times)

#if defined(LINEAMENT_GNU) && !defined(__clang__)
#define LINEAMENT_GCC
#endif

// On Windows, g++ can misalign AVX values on the stack (GCC bug 54412), so there AVX is left to the flags.
#if defined(LINEAMENT_GNU) && defined(__x86_64__) && \
    !(defined(LINEAMENT_GCC) && defined(_WIN32) && !defined(__AVX2__))
#define LINEAMENT_X86
#elif defined(LINEAMENT_GNU) && defined(__ARM_NEON)
#define LINEAMENT_NEON
#endif
