// Everything that needs only Eigen, apart from the opt-in recipes/any_recogniser.hpp and testing/.
#pragma once

#include <lineament/core/threads.hpp>
#include <lineament/detect/given.hpp>
#include <lineament/detect/nodal.hpp>
#include <lineament/detect/portraits.hpp>
#include <lineament/detect/skin_detectors.hpp>
#include <lineament/detect/tracker.hpp>
#include <lineament/detect/training.hpp>
#include <lineament/eval/fidelity.hpp>
#include <lineament/eval/summary.hpp>
#include <lineament/image/orientation.hpp>
#include <lineament/image/smooth.hpp>
#include <lineament/recipes/alsr.hpp>
#include <lineament/recipes/eigenfaces.hpp>
#include <lineament/recipes/fisherfaces.hpp>
#include <lineament/recipes/kernel_faces.hpp>
#include <lineament/recipes/lbph.hpp>
#include <lineament/recipes/lma.hpp>
#include <lineament/recipes/msvd_psa.hpp>
#include <lineament/recipes/pca_svm.hpp>
#include <lineament/recipes/standard.hpp>
#include <lineament/recipes/two_d_pca.hpp>
#include <lineament/subspace/contrastive.hpp>
#include <lineament/superres/baselines.hpp>
#include <lineament/superres/fuse.hpp>
