// Windows that are sums of cosines: Hann, Hamming, Blackman and their kin.
#pragma once

#include <complex>
#include <vector>

#include "base/numbers.h"

namespace pv {

// exp(i * step * k) for k = first ... first + n - 1, to double precision, at a fraction of the
// cost of n sines.
std::vector<std::complex<double>> phasors(double step, Index first, Index n);

// w[t] = terms[0] - terms[1] cos(2 pi t / N) + terms[2] cos(4 pi t / N) - ...,
// where N is the length if periodic and one less if symmetric.
std::vector<double> cosine_window(const std::vector<double>& terms, Index length, bool periodic);

// The window's equivalent noise bandwidth, in bins.
double cosine_window_bandwidth(const std::vector<double>& terms);

}  // namespace pv
