// What the embeddings say about a training set's labels.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <lineament/face/strays.hpp>
#include <lineament/gallery/embedding_matcher.hpp>
#include <lineament/gallery/training_set.hpp>
#include <lineament/weights/impostor_model.hpp>

namespace lineament::detail {

/// Each check may leave photos out of the screening, or warn.
class FolderChecks {
 public:
  FolderChecks(std::span<const EncodedSample> faces, bool crops, Screening& screening, const OnNote& notify)
      : faces_(faces), screening_(screening), notify_(notify) {
    for (std::vector<Index>& folder : screening.usable()) {
      const auto is_poor = [&](Index i) { return at(faces, i).poor || at(faces, i).fault; };
      if (!crops && !folder.empty() && std::all_of(folder.begin(), folder.end(), is_poor))
        warn(name(folder),
             " is unlikely ever to be named, since each of their photos is small, blurred, in deep shadow or "
             "in profile: add a sharp one from the front");
      std::erase_if(folder, [&](Index i) { return !can_be_audited(at(faces, i), crops); });
      if (!folder.empty()) folders_.push_back(std::move(folder));
    }
  }

  void run(const Execution& policy) {
    for (std::vector<Index>& folder : folders_) leave_out_strays(folder);
    if (folders_.size() > 1) {
      Matches matches = match_with_others(policy);
      if (leave_out_misfiled(matches)) matches = match_with_others(policy);
      warn_of_second_names(matches);
    }
    for (const std::vector<Index>& folder : folders_) {
      warn_of_near_duplicates(folder);
      if (folder.size() > 1 && pool_of(folder).mean_similarity() < 0.18)
        warn("the photos of ", name(folder),
             " hardly resemble each other. If they show several people, each would get that name: remove the "
             "wrong ones. Otherwise ",
             name(folder), " is unlikely ever to be named: add more");
    }
  }

 private:
  /// For each sample, the other folder whose name it would get, and its mean cosine to that folder's photos.
  using Matches = std::vector<std::optional<ScoredPerson>>;

  [[nodiscard]] const EmbeddingTemplate& code(Index sample) const { return at(faces_, sample).code; }
  [[nodiscard]] std::string name(const std::vector<Index>& folder) const {
    return text('"', screening_.person(folder.front()), '"');
  }

  [[nodiscard]] EmbeddingPool pool_of(const std::vector<Index>& samples) const {
    EmbeddingPool pool;
    for (const Index i : samples) pool.add(code(i));
    return pool;
  }

  template <class... Parts>
  void warn(const Parts&... parts) const {
    if (notify_) notify_(text("warning: ", parts...));
  }

  void leave_out_strays(std::vector<Index>& folder) {
    Strays split = find_strays(faces_, folder);
    if (split.strays.size() >= split.rest.size()) {
      if (!split.rest.empty())
        warn("the photos of ", name(folder), " seem to show two people, as in ",
             screening_.title(split.rest.front()), " and ", screening_.title(split.strays.front()),
             ". Both would get that name: remove the photos of one");
      return;
    }
    for (const Index i : split.strays)
      screening_.leave_out(i, text("it is unlike the other photos of ", name(folder),
                                   ". If it does show them, enrol it afterwards"));
    folder = std::move(split.rest);
  }

  [[nodiscard]] Matches match_with_others(const Execution& policy) const {
    std::vector<EncodedSample> photos;
    std::vector<Index> labels;
    for (const std::vector<Index>& folder : folders_) {
      for (const Index i : folder) photos.push_back(at(faces_, i));
      labels.resize(photos.size(), &folder - folders_.data());
    }
    EmbeddingMatcher gallery(weights::impostor_model);
    gallery.enrol(photos, labels);
    const std::vector<TopK> best = gallery.top_k(photos, 2, policy);

    Matches matches(faces_.size());
    auto next = best.begin();
    for (const std::vector<Index>& folder : folders_) {
      for (const Index i : folder) {
        const ScoredPerson other = (*next)[next->front().person == &folder - folders_.data() ? 1 : 0];
        ++next;
        if (gallery.passes(other, code(i), default_false_accept / static_cast<double>(folders_.size())))
          at(matches, i) = {other.person,
                            other.score * gallery.embeddings()->usual_comparison(other.person).coherence};
      }
    }
    return matches;
  }

  /// This finds one even in a folder of two.
  bool leave_out_misfiled(const Matches& matches) {
    bool changed = false;
    for (std::vector<Index>& folder : folders_) {
      EmbeddingPool own = pool_of(folder);
      std::vector<Index> rest;
      for (const Index i : folder) {
        own.add(code(i), -1);
        const std::optional<ScoredPerson>& other = at(matches, i);
        if (other && own.count() > 0 && own.mean().similarity(code(i)) < other->score / 2) {
          screening_.leave_out(i, text("it seems to show ", name(at(folders_, other->person)), ", and not ",
                                       name(folder), ": move it, or enrol it afterwards"));
          changed = true;
        } else {
          own.add(code(i));
          rest.push_back(i);
        }
      }
      folder = std::move(rest);
    }
    return changed;
  }

  /// Where most of one folder's photos would get the name of another.
  void warn_of_second_names(const Matches& matches) const {
    std::vector<Index> partners;
    for (const std::vector<Index>& folder : folders_) {
      std::vector<Index> names;
      for (const Index i : folder) names.push_back(at(matches, i).value_or(ScoredPerson{-1, 0}).person);
      std::sort(names.begin(), names.end());
      const Index median = names[names.size() / 2];
      const Index own = std::ssize(partners);
      const Index other = partners.emplace_back(
          2 * std::count(names.begin(), names.end(), median) > std::ssize(names) ? median : -1);
      if (other >= 0 && !(other < own && at(partners, other) == own))
        warn(name(folder), " and ", name(at(folders_, other)),
             " seem to be one person, who would get either name: put their photos under one name, or merge "
             "the two");
    }
  }

  /// Such as a photo that was saved again at another size. Each is compared with the 1,000 before it.
  void warn_of_near_duplicates(const std::vector<Index>& folder) const {
    Index count = 0;
    std::string example;
    for (auto photo = folder.begin(); photo != folder.end(); ++photo) {
      const auto twin =
          std::find_if(photo - std::min<Index>(photo - folder.begin(), 1000), photo, [&](Index i) {
            return code(i).similarity(code(*photo)) > 0.975 &&
                   code(i).shared_appearance(code(*photo)) > 0.975;
          });
      if (twin != photo && count++ == 0)
        example = text(screening_.title(*photo), " is nearly a duplicate of ", screening_.title(*twin));
    }
    if (count > 0)
      warn(example, count > 1 ? text(", and ", name(folder), " has ", count - 1, " more such") : "",
           ". Photos from other days help more");
  }

  std::span<const EncodedSample> faces_;
  Screening& screening_;
  const OnNote& notify_;
  Groups folders_;  // of the photos that can be judged; none is empty
};

}  // namespace lineament::detail
