// Eigen's own decompositions, in double. They are slow to compile, so one file does it for all the tests.
#pragma once

#include <lineament/core/types.hpp>

/// Largest first.
lineament::Vector<double> singular_values_of(const lineament::Matrix<double>& matrix);

/// U S^alpha V^T over the leading terms.
lineament::Matrix<double> recomposed(const lineament::Matrix<double>& matrix, lineament::Index rank,
                                     double alpha);

struct Spectrum {
  lineament::Vector<double> values;  // largest first
  lineament::Matrix<double> vectors;
};

/// The leading eigenpairs of a symmetric matrix.
Spectrum spectrum_of(const lineament::Matrix<double>& symmetric, lineament::Index count);

/// The same against a positive definite matrix, with v^T definite v = 1.
Spectrum spectrum_of(const lineament::Matrix<double>& symmetric, const lineament::Matrix<double>& definite,
                     lineament::Index count);
