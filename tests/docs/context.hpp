// The names that the snippets in the docs take as given.
#pragma once

#include <atomic>
#include <iostream>
#include <memory>

#include <lineament/fpga/offload.hpp>
#include <lineament/io/read_portraits.hpp>
#include <lineament/lineament.hpp>
#include <lineament/recipes/any_recogniser.hpp>

namespace lm = lineament;

extern lm::AnyRecogniser staff;
extern const lm::Faces family;
extern const lm::Image photo;
extern const lm::Image frame;
extern const std::vector<lm::Image> probes;
extern const lm::Image tiny;
extern const std::vector<lm::Image> images;
extern const std::vector<lm::Plane<float>> frames;
extern const lm::Box box;
extern const std::vector<lm::MarkedFace> marked_faces;

extern const lm::Matrix<float> samples;
extern const lm::Matrix<float> others;
extern const std::vector<lm::Index> labels;
extern const std::vector<std::string> names;
