// The part of lineament::compiled that fits and loads the default's model of crops.
#include <lineament/recipes/standard_training.hpp>

namespace lineament {

template struct detail::Training<Standard, float>;
template StandardModel<float> StandardModel<float>::load(Reader&);

}  // namespace lineament
