// A filter that undoes the vocal tract, fitted where the glottis is closed and the tract rings
// freely (closed-phase covariance analysis, Wong, Markel and Gray 1979).
#pragma once

#include <vector>

#include "base/numbers.h"

namespace pv {

class InverseFilter {
 public:
  explicit InverseFilter(Index order) : size_(order + 1), sums_(size_ * size_) {}

  // Takes in n samples, and reads `order` more before them.
  template <class T>
  void fit(const T* samples, Index n) {
    for (Index lag = 0; lag < size_; ++lag) {
      double sum = 0;
      for (Index t = 0; t < n; ++t) sum += 1.0 * samples[t] * samples[t - lag];
      // Down a diagonal, the sum gains a product at its start and loses one at its end.
      for (Index row = lag; row < size_; ++row) {
        const Index column = row - lag;
        if (column > 0) sum += 1.0 * samples[-row] * samples[-column];
        if (column > 0) sum -= 1.0 * samples[n - row] * samples[n - column];
        sums_[row * size_ + column] += sum;
      }
    }
  }

  // The taps, for the oldest sample first, as if the sound had a share `noise` of white noise.
  std::vector<double> taps(double noise) const {
    // Cholesky's factor, of the lags from 1 on.
    std::vector<double> lower = sums_, weights(size_);
    const auto at = [&](Index row, Index column) -> double& { return lower[row * size_ + column]; };
    const double floor = noise * sums_[0] + std::numeric_limits<double>::min();
    for (Index row = 1; row < size_; ++row) {
      for (Index column = 1; column <= row; ++column) {
        double rest = at(row, column);
        for (Index k = 1; k < column; ++k) rest -= at(row, k) * at(column, k);
        at(row, column) =
            column < row ? rest / at(column, column) : std::sqrt(std::abs(rest) + floor);
      }
      double rest = -at(row, 0);
      for (Index k = 1; k < row; ++k) rest -= at(row, k) * weights[k];
      weights[row] = rest / at(row, row);
    }
    for (Index row = size_ - 1; row > 0; --row) {
      for (Index k = row + 1; k < size_; ++k) weights[row] -= at(k, row) * weights[k];
      weights[row] /= at(row, row);
    }
    weights[0] = 1;
    return {weights.rbegin(), weights.rend()};
  }

 private:
  Index size_;
  std::vector<double> sums_;  // the lower triangle of the covariance matrix
};

}  // namespace pv
