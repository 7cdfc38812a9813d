#include "resampling/lowpass.h"

#include "base/numbers.h"

namespace pv {
namespace {

double bessel_i0(double x) {
  double term = 1, sum = 1;
  for (int k = 1; term > 1e-17 * sum; ++k) {
    term *= x * x / (4.0 * k * k);
    sum += term;
  }
  return sum;
}

}  // namespace

Lowpass::Lowpass(double cutoff, double half_width, double beta)
    : cutoff_(cutoff), half_width_(half_width), beta_(beta), peak_(bessel_i0(beta)) {}

double Lowpass::operator()(double time) const {
  const double place = time / half_width_;
  if (std::abs(place) > 1) return 0;
  const double sinc = time == 0 ? cutoff_ : std::sin(kPi * cutoff_ * time) / (kPi * time);
  return sinc * bessel_i0(beta_ * std::sqrt(1 - place * place)) / peak_;
}

}  // namespace pv
