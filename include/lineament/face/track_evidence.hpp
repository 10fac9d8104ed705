// Whom a track shows. Every frame is a further chance for a stranger, so no rule here goes by the best of
// them.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <lineament/core/function_ref.hpp>
#include <lineament/gallery/embedding_pool.hpp>

namespace lineament::detail {

/// Asks the gallery about a pool of frames, which is one of so many tries.
using AskGallery = FunctionRef<Identification(const EmbeddingTemplate&, Index tries)>;

/// A track's embeddings, pooled.
class PooledFrames {
 public:
  void add(const EmbeddingTemplate& code, Index memory) {
    all_.add(code);
    recent_.add(codes_.emplace_back(code));
    if (recent_.count() <= memory) return;
    recent_.add(codes_.front(), -1);
    codes_.erase(codes_.begin());
  }

  /// Half of the rate goes to the mean of all frames, which only settles as they come. The rest is for
  /// somebody whose first frames were poor: the k-th stretch of recent frames gets 1 / k (k + 1) of it, and
  /// those shares sum to 1. The windows within a stretch share most of their frames, so they count as one
  /// try.
  [[nodiscard]] std::optional<std::string> name(AskGallery ask, Index memory) const {
    if (all_.count() < std::min<Index>(memory, 2)) return std::nullopt;
    if (std::optional<std::string> person = ask(denoised(all_), 2).person) return person;
    const Index stretch = all_.count() / recent_.count();
    if (all_.count() == recent_.count() || stretch > 20'000) return std::nullopt;
    return ask(denoised(recent_), 2 * stretch * (stretch + 1)).person;
  }

  [[nodiscard]] bool empty() const { return codes_.empty(); }

  /// The cosine to the last frame, or to the mean of the recent ones if that is higher.
  [[nodiscard]] double similarity(const EmbeddingTemplate& code) const {
    return std::max(codes_.back().similarity(code), recent_.mean(1 / recent_.coherence()).similarity(code));
  }

 private:
  /// Noise shortens a mean, and thresholds are for a clean photo, of length 1. Only so much is put down to
  /// noise: the mean of frames that differ more stays shorter, and scores less.
  static EmbeddingTemplate denoised(const EmbeddingPool& pool) {
    return pool.mean(1 / std::max(pool.coherence(), 0.9));
  }

  EmbeddingPool all_;
  EmbeddingPool recent_;
  std::vector<EmbeddingTemplate> codes_;  // of the recent ones
};

/// The gallery's answers for a track's single frames.
class FrameAnswers {
 public:
  void add(const Identification& answer, Index memory) {
    recent_.push_back(answer);
    if (std::ssize(recent_) > memory) recent_.erase(recent_.begin());
    ++frames_;
    if (answer.person) ++matches_[*answer.person];
  }

  /// Whom most of all the frames match, for a method with no embedding.
  [[nodiscard]] std::optional<std::string> majority(Index memory) const {
    for (const auto& [person, count] : matches_) {
      if (2 * count > std::max(frames_, std::min<Index>(memory, 2))) return person;
    }
    return std::nullopt;
  }

  /// The last answer, with the mean scores of the recent ones. It has the name that the track has earned,
  /// while that person leads and some recent frame matches them.
  [[nodiscard]] Identification answer(const std::optional<std::string>& earned) const {
    Identification now = recent_.back();
    for (Candidate& candidate : now.candidates) candidate.score = mean_score(candidate.person);
    std::ranges::stable_sort(now.candidates, std::greater{}, &Candidate::score);
    const bool named = earned && !now.candidates.empty() && now.candidates.front().person == earned &&
                       std::ranges::count(recent_, earned, &Identification::person) > 0;
    now.person = named ? earned : std::nullopt;
    if (named || now.verdict == Verdict::match) now.verdict = named ? Verdict::match : Verdict::unconfirmed;
    return now;
  }

 private:
  /// A frame that does not list the person counts with its last candidate's score.
  [[nodiscard]] double mean_score(const std::string& person) const {
    double sum = 0;
    for (const Identification& frame : recent_) {
      if (!frame.candidates.empty())
        sum += std::ranges::find(frame.candidates.begin(), frame.candidates.end() - 1, person,
                                 &Candidate::person)
                   ->score;
    }
    return sum / static_cast<double>(recent_.size());
  }

  std::vector<Identification> recent_;
  std::map<std::string, Index> matches_;
  Index frames_ = 0;
};

}  // namespace lineament::detail
