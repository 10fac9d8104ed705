// Which blocks of weights lie where in the core's memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include <lineament/core/types.hpp>

namespace lineament::fpga {

/// A run of rows or of columns, from the weights with this identity.
struct Slice {
  std::uint64_t identity = 0;
  Index first = 0;
  Index length = 0;

  friend bool operator==(const Slice&, const Slice&) = default;
};

class Residents {
 public:
  /// For the words from `first` up to `end`.
  Residents(Index first, Index end) : first_(first), end_(end) {}

  [[nodiscard]] Index capacity() const { return end_ - first_; }

  /// Its first word, if it is there.
  std::optional<Index> find(Slice slice) {
    const auto found = std::ranges::find(blocks_, slice, &Block::slice);
    if (found == blocks_.end()) return std::nullopt;
    found->used = ++clock_;
    return found->base;
  }

  /// The first gap that is wide enough, once the least recently used have gone. `words` is within the
  /// capacity.
  Index place(Slice slice, Index words) {
    for (;; blocks_.erase(std::ranges::min_element(blocks_, {}, &Block::used))) {
      Index base = first_;
      auto next = blocks_.begin();
      for (; next != blocks_.end() && next->base - base < words; ++next) base = next->base + next->words;
      if (base + words <= end_) return blocks_.insert(next, {slice, base, words, ++clock_})->base;
    }
  }

 private:
  struct Block {
    Slice slice;
    Index base;
    Index words;
    std::int64_t used;
  };

  Index first_;
  Index end_;
  std::vector<Block> blocks_;  // by their place
  std::int64_t clock_ = 0;
};

}  // namespace lineament::fpga
