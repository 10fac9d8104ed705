// The galleries and probes that the model of strangers' scores is fitted to.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/face/built_in.hpp>
#include <lineament/face/degradations.hpp>
#include <lineament/face/embedding.hpp>
#include <lineament/face/photos.hpp>
#include <lineament/gallery/embedding_store.hpp>

#include "weights_header.hpp"

namespace trainer {

using lm::ImpostorModel;
using lm::Index;
using lm::detail::at;
using TemplatesByPerson = std::vector<std::vector<lm::EmbeddingTemplate>>;  // the photos of each person

/// Of the face in the middle of each photo, which is first changed if `change` is given. A larger one at the
/// side may be somebody else in the set.
inline TemplatesByPerson embed(const lm::Faces& photos, lm::degrade::Change change,
                               const lm::Execution& policy) {
  const auto subject_of = [](const lm::ImageView& photo) -> std::optional<lm::Detection> {
    const std::vector<lm::Detection> faces = lm::face_detector().detect(photo);
    if (faces.empty()) return std::nullopt;
    return std::ranges::min(faces, {}, [&](const lm::Detection& face) {
      return (pose_of(face.box).origin - centre_of(photo.size())).length() / pose_of(face.box).scale();
    });
  };
  const std::vector<Index> labels = lm::number_people(photos.people);
  const auto templates =
      policy.collect(std::ssize(labels), [&](Index i) -> std::vector<lm::EmbeddingTemplate> {
        lm::Image photo = at(photos.samples, i);
        std::optional<lm::Detection> face = subject_of(photo);
        if (face && change != nullptr) {
          lm::MarkedPhoto marked{lm::to_grey(photo), lm::dense_landmarks().locate(photo, face->box), {}};
          lm::Random random = lm::Random::numbered(0, i);
          change(marked, random);
          const double zoom =
              static_cast<double>(marked.grey.cols()) / static_cast<double>(photo.size().width);
          const lm::Box before = box_of(lm::Similarity::of({}, zoom) * pose_of(face->box));
          face = subject_of(photo = lm::to_image(marked.grey));
          if (!face || !lm::same_face(face->box, before)) face = lm::Detection{before};
        }
        if (!face) return {};
        const lm::Image portrait = lm::align(photo, *face, lm::Framing::loose());
        return lm::templates_of(lm::face_embedding().embed(std::array{portrait.view()}));
      });
  TemplatesByPerson by_person(lm::members_of(labels).size());
  for (std::size_t i = 0; i < labels.size(); ++i)
    at(by_person, labels[i]).insert(at(by_person, labels[i]).end(), templates[i].begin(), templates[i].end());
  for (auto& own : by_person) std::erase_if(own, std::mem_fn(&lm::EmbeddingTemplate::is_featureless));
  std::erase_if(by_person, [](const auto& own) { return own.size() < 6; });
  lm::detail::require(by_person.size() >= 3,
                      "expected at least 3 people with 6 usable photos each in every set");
  return by_person;
}

/// Two faults of a camera that the embedding has never seen.
inline void add_bands(lm::MarkedPhoto& photo, lm::Random& /*random*/) {
  for (Index y = 0; y < photo.grey.rows(); ++y) photo.grey.row(y) *= y / 2 % 2 == 0 ? 0.8F : 1;
}

inline void invert(lm::MarkedPhoto& photo, lm::Random& /*random*/) { photo.grey = 1 - photo.grey.array(); }

/// As from a camera that makes everybody more alike, by `level`, in a way that `appearance` does not show.
inline TemplatesByPerson with_shared_offset(TemplatesByPerson people, float level) {
  constexpr lm::kernels::UnitCodes codes = lm::EmbeddingTemplate::identities;
  const lm::Vector<float> offset = std::sqrt(level) * lm::Random(0).normal(codes.length, 1).normalized();
  for (auto& photos : people) {
    for (lm::EmbeddingTemplate& photo : photos) {
      const lm::Vector<float> own =
          Eigen::Map<const lm::Vector<std::int8_t>>(photo.identity.data(), codes.length)
              .cast<float>()
              .normalized();
      codes.round(lm::Vector<float>((std::sqrt(1 - level) * own + offset).normalized()).data(),
                  photo.identity.data());
    }
  }
  return people;
}

/// Strangers and some enrolled people who share a camera or a degradation.
struct Scene {
  std::size_t set;
  TemplatesByPerson people;
  Index galleries;

  /// Of a gallery, to choose from.
  std::vector<Index> sizes{1, 2, 4, 8, 12, 30};

  /// Other people, who are enrolled beside them.
  const TemplatesByPerson* crowd = nullptr;

  /// Whether naming its known people counts in the fit.
  bool rewarded = true;
};

/// Drawn at random from a scene.
struct Gallery {
  lm::EmbeddingStore store;
  Index shared = 0;  // the first people are the scene's own
  std::vector<lm::EmbeddingTemplate> strangers;
  std::vector<std::pair<Index, lm::EmbeddingTemplate>> known;

  Gallery(const Scene& scene, lm::Random& random) {
    const auto one_of = [&](const std::vector<Index>& counts) {
      return at(counts, random.below(std::ssize(counts)));
    };
    const std::vector<Index> order = random.permutation(std::ssize(scene.people));
    shared = std::min(one_of(scene.sizes), std::ssize(order) * 2 / 3);
    const Index each = one_of({1, 1, 2, 3, 5});
    for (Index i = 0; i < std::ssize(order); ++i) {
      std::vector<lm::EmbeddingTemplate> photos = at(scene.people, at(order, i));
      random.shuffle(photos);
      if (i >= shared) {
        strangers.insert(strangers.end(), photos.begin(), photos.end());
        continue;
      }
      enrol(photos, each);
      for (Index k = each; k < std::min(std::ssize(photos), each + lm::detail::ceil_div(12, shared)); ++k)
        known.emplace_back(i, at(photos, k));
    }
    random.shuffle(strangers);
    strangers.resize(std::min(strangers.size(), lm::detail::to_size(std::max<Index>(400 / shared, 20))));
    if (scene.crowd == nullptr) return;
    const Index crowd_each = one_of({1, 3, 5});
    for (Index left = one_of({3, 12, 20}), i = random.below(std::ssize(*scene.crowd)); left > 0; --left)
      enrol(at(*scene.crowd, i++ % std::ssize(*scene.crowd)), crowd_each);
  }

  void enrol(const std::vector<lm::EmbeddingTemplate>& photos, Index count) {
    store.enrol(std::span(photos).first(lm::detail::to_size(count)),
                std::vector(lm::detail::to_size(count), store.people()));
  }

  /// Who is named, or -1.
  [[nodiscard]] Index name(const ImpostorModel& model, const lm::EmbeddingTemplate& probe,
                           double rate) const {
    const auto [person, score] = store.top_k(std::array{probe}, 1).front().front();
    const double chance = rate / static_cast<double>(store.people());
    return score > store.threshold(model, store.compare(person, probe), chance) ? person : -1;
  }
};

}  // namespace trainer
