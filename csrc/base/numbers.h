// Constants, limits and small arithmetic shared by the core.
#pragma once

#include <cmath>
#include <limits>

#include "kernels/api.h"

namespace pv {

constexpr double kPi = 3.141592653589793238463;
constexpr double kInf = std::numeric_limits<double>::infinity();
// Stands for Python's None in a numeric option.
constexpr double kUnset = std::numeric_limits<double>::quiet_NaN();

constexpr Index kMaxFftSize = Index{1} << 20;
constexpr Index kMaxHop = Index{1} << 30;
constexpr Index kMaxFilters = 4096;
constexpr Index kMaxTableValues = Index{1} << 26;
// Beyond this the power of the longest frame would overflow float32.
constexpr double kMaxSample = 1e12;

inline bool is_set(double option) { return !std::isnan(option); }
constexpr Index divide_up(Index n, Index step) { return (n + step - 1) / step; }
constexpr Index round_up(Index n, Index step) { return divide_up(n, step) * step; }
constexpr Index modulo(Index n, Index period) { return (n % period + period) % period; }

// Rounded as numpy.fft.rfftfreq rounds it, so that a bin on a band's edge falls on librosa's side.
inline double hz_per_bin(double sr, Index n_fft) { return 1 / (n_fft * (1 / sr)); }

template <class Container>
Index length_of(const Container& values) {
  return static_cast<Index>(values.size());
}

// Distance between rows of n values: with slack, and each row aligned for any vector.
constexpr Index row_stride(Index n) { return round_up(n, 16) + kSlack; }

}  // namespace pv
