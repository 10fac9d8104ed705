// Training data once it has been numbered and screened.
#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <lineament/gallery/batches.hpp>
#include <lineament/gallery/fitted_pipeline.hpp>
#include <lineament/gallery/person.hpp>

namespace lineament::detail {

/// The people to enrol, then the strangers, in both the labels and the samples.
template <class Scalar>
struct Cohort {
  Planes<Scalar> features;
  std::vector<ImageView> images;  // what the features were made from, unless they came as vectors
  std::vector<Index> labels;
  std::vector<Person> people;
  Index strangers = 0;

  [[nodiscard]] Index members() const { return std::ssize(people); }
  [[nodiscard]] bool is_member(Index label) const { return label < members(); }
};

template <class Scalar>
class CohortBuilder {
 public:
  using Notify = std::function<void(const std::string&)>;

  /// Add the people to enrol before the strangers.
  template <class Batch, class Samples, class Fixed>
  void add(const Labelled<Samples>& data, bool strangers, const Fixed& stages, const Execution& policy) {
    const Batch batch = batch_of<Batch>(data.samples);
    require(std::ssize(data.people) == batch.count(), "expected a name for each of ", batch.count(),
            " samples, got ", data.people.size());
    require(batch.count() > 0 || strangers, "expected samples to train on, got none");
    if (batch.count() == 0) return;
    for (Index i = 0; i < batch.count(); ++i) {
      const std::string& name = at(data.people, i);
      if (!strangers) require_name(name);
      if constexpr (std::same_as<Batch, ImageBatch>) images_.push_back(batch[i]);
      entries_.push_back({.name = name,
                          .source = i < std::ssize(data.sources) ? at(data.sources, i) : std::string_view(),
                          .number = i + 1,
                          .stranger = strangers,
                          .fault = batch.blank(i) ? "it is one flat tone" : ""});
    }
    append(features_of<Scalar>(stages, batch, policy));
  }

  /// Leaves out blank samples, and those that stand under two names, and says so.
  Cohort<Scalar> build(const Notify& notify) && {
    mark_shared_samples();
    Cohort<Scalar> cohort;
    std::vector<Index> kept;
    std::unordered_map<std::string_view, Index> numbers;
    for (const Entry& entry : entries_) {
      if (!entry.fault.empty()) continue;
      const auto [found, fresh] = numbers.try_emplace(entry.name, std::ssize(numbers));
      if (entry.stranger) {
        require(!cohort.is_member(found->second), '"', entry.name,
                "\" is both a person to enrol and a stranger");
        cohort.strangers += Index{fresh};
      } else {
        if (fresh) cohort.people.push_back({std::string(entry.name)});
        ++at(cohort.people, found->second).trained;
      }
      kept.push_back(&entry - entries_.data());
      if (!images_.empty()) cohort.images.push_back(at(images_, kept.back()));
      cohort.labels.push_back(found->second);
    }
    for (const Entry& entry : entries_) {
      if (entry.fault.empty()) continue;
      const std::string note = "left out " + entry.title() + ": " + entry.fault;
      const auto found = numbers.find(entry.name);
      require(entry.stranger || (found != numbers.end() && cohort.is_member(found->second)), '"', entry.name,
              "\" has no usable sample; ", note);
      if (notify) notify(note);
    }
    require_distinct_names(cohort.people);
    cohort.features = kept.size() == entries_.size() ? std::move(features_) : features_.select(kept);
    return cohort;
  }

 private:
  struct Entry {
    std::string_view name;
    std::string_view source;
    Index number;
    bool stranger;
    std::string fault;

    [[nodiscard]] std::string title() const {
      return printable(source.empty() ? text("sample ", number, " (", name, ')') : std::string(source));
    }
  };

  void append(Planes<Scalar> more) {
    if (features_.count() == 0) {
      features_ = std::move(more);
      return;
    }
    require(more.size == features_.size, "expected strangers' samples of ", features_.size, ", got ",
            more.size);
    features_.pixels = joined_columns(features_.pixels, more.pixels);
  }

  /// One photo under two names would pass for a stranger with a perfect score, and spoil the calibration.
  void mark_shared_samples() {
    const auto compare = [&](Index a, Index b) {
      return std::memcmp(features_.pixels.col(a).data(), features_.pixels.col(b).data(),
                         to_size(features_.size.area()) * sizeof(Scalar));
    };
    std::vector<Index> order(entries_.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [&](Index a, Index b) { return std::pair(compare(a, b), a) < std::pair(0, b); });
    for (auto first = order.begin(); first != order.end();) {
      const auto end = std::find_if(first + 1, order.end(), [&](Index i) { return compare(*first, i) != 0; });
      const Entry& leader = at(entries_, *first);
      const auto rival =
          std::find_if(first, end, [&](Index i) { return at(entries_, i).name != leader.name; });
      for (; rival != end && first != end; ++first) {
        Entry& entry = at(entries_, *first);
        const Entry& other = entry.name == leader.name ? at(entries_, *rival) : leader;
        if (entry.fault.empty()) entry.fault = "it is the same as " + other.title() + ", under another name";
      }
      first = end;
    }
  }

  Planes<Scalar> features_;
  std::vector<ImageView> images_;
  std::vector<Entry> entries_;
};

}  // namespace lineament::detail
