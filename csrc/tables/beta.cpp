#include "tables/beta.h"

#include <algorithm>

namespace pv {
namespace {

// The regularised incomplete beta function, by its hypergeometric series (DLMF 8.17.8), whose
// terms shrink from the first on the near side of the mean.
double beta_cdf(double x, double a, double b) {
  if (x <= 0) return 0;
  if (x >= 1) return 1;
  const bool mirrored = x > (a + 1) / (a + b + 2);
  if (mirrored) {
    x = 1 - x;
    std::swap(a, b);
  }
  double sum = 0, term = 1;
  for (double k = 0; sum + term > sum; ++k) {
    sum += term;
    term *= x * (a + b + k) / (a + 1 + k);
  }
  const double log_beta = std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
  const double mass = std::exp(a * std::log(x) + b * std::log1p(-x) - log_beta) * sum / a;
  return mirrored ? 1 - mass : mass;
}

}  // namespace

std::vector<double> beta_masses(double a, double b, Index n) {
  std::vector<double> masses(n);
  double before = 0;
  for (Index i = 0; i < n; ++i) {
    const double so_far = std::max(before, beta_cdf(static_cast<double>(i + 1) / n, a, b));
    masses[i] = so_far - before;
    before = so_far;
  }
  return masses;
}

}  // namespace pv
