// The beta distribution.
#pragma once

#include <vector>

#include "base/numbers.h"

namespace pv {

// Its mass in each of n equal parts of the range from 0 to 1.
std::vector<double> beta_masses(double a, double b, Index n);

}  // namespace pv
