// A private copy of stb_image's GIF and BMP decoders, from its header alone. A host program may have its own,
// even in the same file, and the two share no setting, symbol or macro.
#pragma once

// What stb_image includes must be seen first, outside the namespace.
#include <assert.h>
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define LINEAMENT_STB_PRAGMA(words) _Pragma(#words)
#define LINEAMENT_STB_MACROS(action) \
  LINEAMENT_STB_PRAGMA(action("STBI_INCLUDE_STB_IMAGE_H")) LINEAMENT_STB_PRAGMA(action("STBIDEF")) \
  LINEAMENT_STB_PRAGMA(action("STB_IMAGE_IMPLEMENTATION")) LINEAMENT_STB_PRAGMA(action("STBI_ONLY_BMP")) \
  LINEAMENT_STB_PRAGMA(action("STBI_ONLY_GIF")) LINEAMENT_STB_PRAGMA(action("STBI_NO_BMP")) \
  LINEAMENT_STB_PRAGMA(action("STBI_NO_GIF")) LINEAMENT_STB_PRAGMA(action("STBI_NO_HDR")) \
  LINEAMENT_STB_PRAGMA(action("STBI_NO_JPEG")) LINEAMENT_STB_PRAGMA(action("STBI_NO_LINEAR")) \
  LINEAMENT_STB_PRAGMA(action("STBI_NO_PIC")) LINEAMENT_STB_PRAGMA(action("STBI_NO_PNG")) \
  LINEAMENT_STB_PRAGMA(action("STBI_NO_PNM")) LINEAMENT_STB_PRAGMA(action("STBI_NO_PSD")) \
  LINEAMENT_STB_PRAGMA(action("STBI_NO_SIMD")) LINEAMENT_STB_PRAGMA(action("STBI_NO_STDIO")) \
  LINEAMENT_STB_PRAGMA(action("STBI_NO_TGA")) LINEAMENT_STB_PRAGMA(action("STBI_NO_ZLIB")) \
  LINEAMENT_STB_PRAGMA(action("stbi__err"))
// clang-format on

LINEAMENT_STB_MACROS(push_macro)
#undef STBI_INCLUDE_STB_IMAGE_H
#undef STBIDEF
#undef STB_IMAGE_IMPLEMENTATION
#undef STBI_NO_BMP
#undef STBI_NO_GIF
#undef stbi__err
#define STBIDEF extern "C++" inline
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_NO_LINEAR
#define STBI_NO_SIMD
#define STBI_NO_STDIO

namespace lineament::detail::stb {
#include <stb_image.h>
}  // namespace lineament::detail::stb

LINEAMENT_STB_MACROS(pop_macro)
#undef LINEAMENT_STB_MACROS
#undef LINEAMENT_STB_PRAGMA
