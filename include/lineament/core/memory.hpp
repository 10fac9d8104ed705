// Sparing page faults, which can cost more than the work on the pages.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>

namespace lineament::detail {

/// For work that allocates and frees about this much, over and over. glibc hands freed memory back to the
/// system once it exceeds twice the largest block of under 32 MiB that was ever freed (mallopt(3)), so this
/// frees one. The block is never touched.
inline void expect_working_set(std::size_t bytes) {
  ::operator delete(::operator new(std::min(bytes, std::size_t{31} << 20)));
}

}  // namespace lineament::detail
