// Cleary and Trigg (1995): the scale at which a set share of the rows count as neighbours.
#include <algorithm>
#include <cmath>
#include <limits>

#include "base/aligned.h"
#include "learners/learners.h"

namespace pv {
namespace {

constexpr double kSameDistance = 1e-5, kTolerance = 0.01, kLeastScale = 0.005;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr int kMostTrials = 41;

class ScaleSearch {
 public:
  ScaleSearch(const Kernels<double>& kernels, const double* values, Index n, double blend)
      : kernels_(kernels),
        values_(values),
        n_(n),
        blend_(blend),
        excess_(n),
        weights_(n + kSlack) {}

  double scale_for(double query) {
    const Index above = std::lower_bound(values_, values_ + n_, query) - values_;
    const auto distance = [&](Index i) {
      return i < 0 || i >= n_ ? kInfinity : std::abs(values_[i] - query);
    };
    const double nearest = std::min(distance(above - 1), distance(above));
    Index low = above - 1, high = above;
    while (distance(low) - nearest < kSameDistance) --low;
    while (distance(high) - nearest < kSameDistance) ++high;
    const Index n_nearest = high - low - 1;
    if (n_nearest == n_) return 1;

    for (Index i = 0; i < n_; ++i) excess_[i] = std::abs(values_[i] - query) - nearest;
    target_ = n_nearest + blend_ * (n_ - n_nearest);
    const double first = 1 / (std::min(distance(low), distance(high)) - nearest);
    close_in();
    return bisect(first);
  }

 private:
  // The effective number of neighbours less the target, which falls as the scale grows.
  double surplus(double scale) {
    for (Index i = 0; i < n_; ++i) weights_[i] = -2 * scale * excess_[i];
    kernels_.exponential(weights_.data(), n_, weights_.data());
    const double sum = kernels_.sum(weights_.data(), n_);
    const double found = sum * sum / kernels_.sum_of_squares(weights_.data(), n_) - target_;
    if (found > kTolerance) too_low_ = std::max(too_low_, scale);
    if (found < -kTolerance) too_high_ = std::min(too_high_, scale);
    return found;
  }

  // Secant steps from the last query's scale find a point just either side of the tolerance, so
  // that the bisection knows the outcome of nearly all its trials beforehand.
  void close_in() {
    too_low_ = 0, too_high_ = kInfinity;
    double found = surplus(guess_);
    const auto step = [&](double goal) {
      const double stride = std::clamp((goal - found) / slope_, -2.0, 2.0), before = found;
      guess_ = std::clamp(guess_ * std::exp(stride), 1e-9, 1e9);
      found = surplus(guess_);
      if (const double slope = (found - before) / stride; slope < -1e-3) slope_ = slope;
    };
    for (int i = 0; i < 8 && std::abs(found - 1.3 * kTolerance) > 0.3 * kTolerance; ++i)
      step(1.3 * kTolerance);
    step(-1.2 * kTolerance);
  }

  double surplus_or_sign(double scale) {
    return scale <= too_low_ ? kInfinity : scale >= too_high_ ? -kInfinity : surplus(scale);
  }

  // As in Weka, whose result depends on the trials that it happens to make.
  double bisect(double scale) {
    double low = kLeastScale, high = 16 * scale;
    if (surplus_or_sign(low) < 0) return low;
    if (surplus_or_sign(high) > 0) return high;
    for (int trial = 1; trial < kMostTrials; ++trial) {
      const double found = surplus_or_sign(scale);
      if (std::abs(found) <= kTolerance) break;
      (found > 0 ? low : high) = scale;
      scale = (low + high) / 2;
    }
    return scale;
  }

  const Kernels<double>& kernels_;
  const double* values_;
  Index n_;
  double blend_;
  AlignedVector<double> excess_, weights_;
  double target_ = 0, too_low_ = 0, too_high_ = 0;
  double guess_ = 1, slope_ = -0.2 * n_;  // per unit of the scale's logarithm
};

}  // namespace

void kstar_scales(const Kernels<double>& kernels, const double* values, Index n,
                  const double* queries, Index n_queries, double blend, double* scales) {
  ScaleSearch search(kernels, values, n, blend);
  for (Index i = 0; i < n_queries; ++i) scales[i] = search.scale_for(queries[i]);
}

}  // namespace pv
