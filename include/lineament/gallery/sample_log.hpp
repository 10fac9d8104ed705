// Which samples the templates were made from: a fingerprint and a file name for each, and no content.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/core/linkage.hpp>
#include <lineament/core/revision.hpp>
#include <lineament/core/text.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament::detail {

/// One sample, as the log takes and gives it.
struct LoggedSample {
  Index person = 0;
  std::uint64_t fingerprint = 0;  // 0 if unknown
  std::string_view source{};
  bool trained = false;  // whether it counts in `Person::trained`
};

/// A set of the fingerprints of one person's samples.
class Fingerprints {
 public:
  explicit Fingerprints(const std::vector<LoggedSample>& samples) {
    for (const LoggedSample& sample : samples) insert(sample.fingerprint);
  }

  /// Whether it is new. An unknown one always is.
  bool insert(std::uint64_t fingerprint) {
    const auto place = std::lower_bound(sorted_.begin(), sorted_.end(), fingerprint);
    if (place != sorted_.end() && *place == fingerprint) return fingerprint == 0;
    sorted_.insert(place, fingerprint);
    return true;
  }

 private:
  std::vector<std::uint64_t> sorted_;
};

/// In the order of enrolment, in 16 bytes and a name each.
class SampleLog {
 public:
  [[nodiscard]] Index size() const { return std::ssize(entries_); }

  [[nodiscard]] LoggedSample operator[](Index i) const {
    const std::uint32_t first = i == 0 ? 0 : at(entries_, i - 1).source_end;
    const Entry& entry = at(entries_, i);
    return {entry.person(), entry.fingerprint,
            std::string_view(sources_).substr(first, entry.source_end - first), entry.owner % 2 != 0};
  }

  [[nodiscard]] LINEAMENT_FUNCTION std::vector<LoggedSample> samples_of(Index person) const;

  /// A model travels, so it keeps the name of a file and not the folders above it.
  LINEAMENT_FUNCTION void add(LoggedSample sample);

  /// After this, `append` cannot throw.
  void make_room_for(const SampleLog& more) {
    require_fits(sources_.size() + more.sources_.size());
    make_room(entries_, more.entries_.size());
    make_room(sources_, more.sources_.size());
  }

  void append(const SampleLog& more) {
    for (Index i = 0; i < more.size(); ++i) put(more[i]);
  }

  /// The person's samples in the log are counted from `place`. No trace of those erased stays in memory.
  LINEAMENT_FUNCTION void erase(const Revision& revision, Index place, bool removes_person);

  void save(Writer& out) const {
    out.write(sources_, size());
    out.write_values(entries_.data(), size());
  }

  LINEAMENT_FUNCTION static SampleLog load(Reader& in);

 private:
  struct Entry {
    std::uint64_t fingerprint;
    std::uint32_t owner;  // twice the person, and 1 more if it is trained
    std::uint32_t source_end;

    [[nodiscard]] Index person() const { return static_cast<Index>(owner / 2); }
  };

  static void require_fits(std::uint64_t bytes) {
    require(bytes <= std::numeric_limits<std::uint32_t>::max(), "expected at most 4 GiB of file names");
  }

  void put(const LoggedSample& sample) {
    require_fits(sources_.size() + sample.source.size());
    sources_ += sample.source;
    entries_.push_back({sample.fingerprint,
                        2 * static_cast<std::uint32_t>(sample.person) + (sample.trained ? 1U : 0U),
                        static_cast<std::uint32_t>(sources_.size())});
  }

  std::vector<Entry> entries_;
  std::string sources_;
};

#if LINEAMENT_DEFINITIONS
void SampleLog::erase(const Revision& revision, Index place, bool removes_person) {
  auto kept = entries_.begin();
  std::uint32_t read = 0;
  std::uint32_t written = 0;
  for (const Entry entry : entries_) {
    const std::uint32_t first = std::exchange(read, entry.source_end);
    if (entry.person() == revision.person && (revision.erases(place++) || removes_person)) continue;
    std::memmove(&sources_[written], &sources_[first], read - first);
    *kept++ = {entry.fingerprint, entry.owner, written += read - first};
  }
  std::fill(kept, entries_.end(), Entry{});
  entries_.erase(kept, entries_.end());
  std::fill(sources_.begin() + static_cast<Index>(written), sources_.end(), '\0');
  sources_.resize(written);

  for (Entry& entry : entries_) entry.owner -= removes_person && entry.person() > revision.person ? 2U : 0U;
}

SampleLog SampleLog::load(Reader& in) {
  SampleLog log;
  log.sources_ = in.read<std::string>();
  log.entries_.resize(to_size(in.read_count(sizeof(Entry))));
  in.read_values(log.entries_.data(), log.size());
  std::uint32_t end = 0;
  for (const Entry& entry : log.entries_)
    Reader::expect(std::exchange(end, entry.source_end) <= entry.source_end, "file names in order");
  Reader::expect(end == log.sources_.size(), "a file name for each sample");
  return log;
}

std::vector<LoggedSample> SampleLog::samples_of(Index person) const {
  std::vector<LoggedSample> own;
  for (Index i = 0; i < size(); ++i) {
    if (at(entries_, i).person() == person) own.push_back((*this)[i]);
  }
  return own;
}

void SampleLog::add(LoggedSample sample) {
  const std::string name = printable(sample.source.substr(sample.source.find_last_of("/\\") + 1));
  sample.source = name;
  put(sample);
}
#endif

}  // namespace lineament::detail
