#include "tables/window.h"

#include <algorithm>

#include "base/error.h"

namespace pv {

std::vector<std::complex<double>> phasors(double step, Index first, Index n) {
  // Each value is one product of a coarse and a fine rotation, so errors do not build up.
  const Index run = static_cast<Index>(std::sqrt(n)) + 1;
  std::vector<std::complex<double>> fine(run), values(n);
  for (Index k = 0; k < run; ++k) fine[k] = std::polar(1.0, step * k);
  for (Index start = 0; start < n; start += run) {
    const std::complex<double> coarse = std::polar(1.0, step * (first + start));
    for (Index k = 0; k < std::min(run, n - start); ++k) {
      // Written out, since the operator checks for NaN and so is not vectorised.
      values[start + k] = {coarse.real() * fine[k].real() - coarse.imag() * fine[k].imag(),
                           coarse.real() * fine[k].imag() + coarse.imag() * fine[k].real()};
    }
  }
  return values;
}

std::vector<double> cosine_window(const std::vector<double>& terms, Index length, bool periodic) {
  require_between("the window's length", length, 1, kMaxFftSize);
  if (length == 1) return {1};
  std::vector<double> window(length, terms[0]);
  const double step = 2 * kPi / (periodic ? length : length - 1);
  for (Index term = 1; term < length_of(terms); ++term) {
    const double weight = term % 2 ? -terms[term] : terms[term];
    const auto turns = phasors(step * term, 0, length);
    for (Index t = 0; t < length; ++t) window[t] += weight * turns[t].real();
  }
  if (!periodic) std::copy_n(window.begin(), length / 2, window.rbegin());
  return window;
}

double cosine_window_bandwidth(const std::vector<double>& terms) {
  double bandwidth = 1;
  for (Index term = 1; term < length_of(terms); ++term)
    bandwidth += 0.5 * std::pow(terms[term] / terms[0], 2);
  return bandwidth;
}

}  // namespace pv
