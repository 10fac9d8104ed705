// Everything that needs only Eigen, apart from the opt-in recipes/any_recogniser.hpp and testing/.
#pragma once

#include <lineament/detect/given.hpp>
#include <lineament/eval/fidelity.hpp>
#include <lineament/eval/summary.hpp>
#include <lineament/execution/threads.hpp>
#include <lineament/face/nodal.hpp>
#include <lineament/face/portraits.hpp>
#include <lineament/face/tracker.hpp>
#include <lineament/image/orientation.hpp>
#include <lineament/image/smooth.hpp>
#include <lineament/landmarks/training.hpp>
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
#include <lineament/skin/detectors.hpp>
#include <lineament/subspace/contrastive.hpp>
#include <lineament/superres/baselines.hpp>
#include <lineament/superres/fuse.hpp>
