#include "tables/dct.h"

#include "base/error.h"
#include "tables/window.h"

namespace pv {

// Row k is the sum over n of cos(pi (k + k_shift) (n + n_shift) / period) x[n], doubled except at
// an input that lies on an axis of symmetry. The orthonormal form shares that factor between such
// inputs and outputs.
Matrix dct_matrix(Index n_bands, const DctOptions& options) {
  const Index type = options.dct_type;
  require_between("dct_type", type, 1, 4);
  require(type > 1 || n_bands > 1, "dct_type=1 needs at least 2 mel bands");
  require(1 <= options.n_mfcc && options.n_mfcc <= n_bands, "n_mfcc=", options.n_mfcc,
          " must be between 1 and the number of mel bands (", n_bands, ")");
  require_non_negative("lifter", options.lifter);

  const Index period = type == 1 ? n_bands - 1 : n_bands;
  const double k_shift = type >= 3 ? 0.5 : 0, n_shift = type % 2 == 0 ? 0.5 : 0;
  const auto on_axis = [=](double place) { return place == 0 || place == period; };
  const double axis_factor = options.ortho ? std::sqrt(0.5) : 0.5;

  Matrix matrix = Matrix::zeros(options.n_mfcc, n_bands);
  for (Index k = 0; k < options.n_mfcc; ++k) {
    double gain = 2;
    if (options.ortho) gain = std::sqrt(2.0 / period) * (on_axis(k + k_shift) ? axis_factor : 1);
    if (options.lifter > 0)
      gain *= 1 + options.lifter / 2 * std::sin(kPi * (k + 1) / options.lifter);
    const double step = kPi * (k + k_shift) / period;
    const std::complex<double> start = std::polar(1.0, step * n_shift) * gain;
    const auto turns = phasors(step, 0, n_bands);
    for (Index n = 0; n < n_bands; ++n)
      matrix.rows[k].weights[n] =
          (start * turns[n]).real() * (on_axis(n + n_shift) ? axis_factor : 1);
  }
  return matrix;
}

}  // namespace pv
