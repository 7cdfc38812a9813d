// The likeliest periods of each frame in a tile: peaks of the normalised cross-correlation (Talkin
// 1995) of its low band, here between two stretches that lie evenly around the frame's centre.
#pragma once

#include "kernels/elementary.h"
#include "kernels/peaks.h"
#include "kernels/predictor.h"

namespace pv::PV_ISA {

// Writes `n` rows, rounded up to a multiple of four.
template <class T>
PV_INLINE void decimate_tile(const PitchSearch<T>& search, const T* samples, Index n, T* out) {
  constexpr int L = kLanes<T>;
  for (Index first = 0; first < n; first += 4) {
    const T* starts[4];
    repeat<4>(
        [&](auto i) { starts[i] = samples + least(first + i, n - 1) * search.decimation * L; });
    Vec<T> sums[4] = {};
    for (Index k = 0; k < search.n_taps; ++k)
      repeat<4>([&](auto i) { sums[i] += search.taps[k] * load(starts[i] + k * L); });
    repeat<4>([&](auto i) { store(out + (first + i) * L, sums[i]); });
  }
}

// The energy before each of n rows, and after the last.
template <class T>
PV_INLINE void sum_energies(const T* frame, Index n, T* energies) {
  constexpr int L = kLanes<T>;
  Vec<T> energy{};
  for (Index row = 0; row < n; ++row) {
    store(energies + row * L, energy);
    energy += load(frame + row * L) * load(frame + row * L);
  }
  store(energies + n * L, energy);
}

// Takes the moving mean off.
template <class T>
PV_INLINE void remove_rumble(const PitchSearch<T>& search, const T* low, T* frame) {
  constexpr int L = kLanes<T>;
  const Index width = 2 * search.mean_half + 1;
  // Counted from the first sample, a constant comes out as exactly zero.
  const auto at = [low, origin = load(low)](Index row) { return load(low + row * L) - origin; };
  Vec<T> sum{};
  for (Index row = 0; row < width - 1; ++row) sum += at(row);
  for (Index row = 0; row <= 2 * search.half; ++row) {
    sum += at(row + width - 1);
    const Vec<T> value = at(row + search.mean_half) - sum * (T{1} / width);
    sum -= at(row);
    store(frame + row * L, value);
  }
}

// Damps the strongest resonance, whose ringing would otherwise pass for the pitch where the lowest
// harmonics are lost. Writes the energies anew.
template <class T>
PV_INLINE void flatten(const PitchSearch<T>& search, T* frame, T* energies) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  // The band is so low that every second sample describes it.
  constexpr int kOrder = 4, kStride = 2;
  const Index n = 2 * search.half + 1;
  const auto at = [=](Index row) { return row >= 0 ? load(frame + row * L) : V{}; };
  V sums[kOrder + 1] = {}, a[kOrder + 1];
  for (Index row = 0; row < n; ++row)
    repeat<kOrder + 1>([&](auto k) { sums[k] += at(row) * at(row - k * kStride); });
  solve_predictor(sums, kOrder, T(0.1), a);
  for (Index row = n - 1; row >= 0; --row) {
    V value = at(row);
    repeat<kOrder>([&](auto k) { value += a[k + 1] * at(row - (k + 1) * kStride); });
    store(frame + row * L, value);
  }
  sum_energies(frame, n, energies);
}

template <class T>
PV_INLINE void correlate_lags(const PitchSearch<T>& search, const T* frame, const T* energies,
                              T* out) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  const Index start = search.half - search.window / 2;
  // What rounding in the running sums may hide.
  const V noise = load(energies + (2 * search.half + 1) * L) * T(1e-6) + T(1e-18);
  const auto energy_from = [&](Index row) {
    return load(energies + (row + search.window) * L) - load(energies + row * L) + noise;
  };
  for (Index block = 0; block < search.n_lags; block += kLagBlock) {
    const Index half_lag = (search.first_lag + block) / 2;
    const T *early = frame + (start - half_lag) * L, *late = frame + (start + half_lag) * L;
    V sums[kLagBlock] = {};
    for (Index i = 0; i < search.window; ++i, early += L, late += L) {
      V before[kLagBlock / 2], after[kLagBlock / 2 + 1];
      repeat<kLagBlock / 2>([&](auto j) { before[j] = pinned(load(early - j * L)); });
      repeat<kLagBlock / 2 + 1>([&](auto j) { after[j] = pinned(load(late + j * L)); });
      repeat<kLagBlock>([&](auto j) { sums[j] += before[j / 2] * after[(j + 1) / 2]; });
    }
    repeat<kLagBlock>([&](auto j) {
      const V a = energy_from(start - half_lag - j / 2);
      const V b = energy_from(start + half_lag + (j + 1) / 2);
      // A share of the arithmetic mean counts against an echo that is dying away.
      store(out + (block + j) * L, sums[j] / (T(0.8) * sqrt(a) * sqrt(b) + T(0.1) * (a + b)));
    });
  }
}

// Keeps the highest peaks. A tone's multiples are equally high, so short periods get a start.
template <class T>
PV_INLINE void keep_highest_peaks(const PitchSearch<T>& search, const T* plain, const T* flattened,
                                  T* out) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  constexpr T kLowestPeak = 0.1, kStartPerOctave = 0.02, kFlattenedShare = 0.65;
  const V none = splat(-kInfinity<T>);
  V scores[kPitchCandidates], octaves[kPitchCandidates] = {};
  for (V& score : scores) score = none;
  const auto blend = [&](Index i) {
    return load(plain + i * L) * (1 - kFlattenedShare) + load(flattened + i * L) * kFlattenedShare;
  };
  V clarity{};
  for (Index i = 1; i + 1 < search.n_lags; ++i) {
    const V below = blend(i - 1), here = blend(i), above = blend(i + 1);
    const V period = static_cast<T>(search.first_lag + i) + parabola_shift(below, here, above);
    const auto is_peak = (here > max(below, splat(kLowestPeak))) & (here >= above) &
                         (period >= search.shortest) & (period <= search.longest);
    if (!greater_mask(is_peak ? here : V{}, V{})) continue;
    clarity = max(clarity, is_peak ? max(load(plain + i * L), here) : V{});
    // The top of the cosine through the three points: a parabola's is too low at short periods.
    const V cosine = max((below + above) / (2 * here), V{}), slope = (above - below) / 2;
    const V height = sqrt(here * here + slope * slope / max(1 - cosine * cosine, splat(T(1e-6))));
    V octave = log(max(period, splat(T{1}))) * T(-1 / kLn2);
    V score = is_peak ? min(height, splat(T{1})) + kStartPerOctave * octave : none;
    repeat<kPitchCandidates>([&](auto k) {
      const auto higher = score > scores[k];
      const V other_score = higher ? scores[k] : score, other_octave = higher ? octaves[k] : octave;
      scores[k] = higher ? score : scores[k];
      octaves[k] = higher ? octave : octaves[k];
      score = other_score;
      octave = other_octave;
    });
  }
  store(out + kClarityRow * L, clarity);
  repeat<kPitchCandidates>([&](auto k) {
    store(out + (kOctavesRow + k) * L, octaves[k]);
    store(out + (kHeightsRow + k) * L, max(scores[k] - kStartPerOctave * octaves[k], V{}));
  });
}

template <class T>
PV_FLATTEN void pitch_candidates(const PitchSearch<T>& search, const T* samples, T* out,
                                 T* scratch) {
  constexpr int L = kLanes<T>;
  const Index n_low = 2 * (search.half + search.mean_half) + 1;
  T *low = scratch, *frame = low + (n_low + 3) * L;
  T* energies = frame + (2 * search.half + 1) * L;
  decimate_tile(search, samples, n_low, low);
  remove_rumble(search, low, frame);
  sum_energies(frame, 2 * search.half + 1, energies);

  const auto write_level = [&](int row, Index centre, Index half) {
    const Vec<T> energy =
        load(energies + (centre + half) * L) - load(energies + (centre - half) * L);
    store(out + row * L, log(energy / static_cast<T>(2 * half) + T(1e-20)) * T(4.342944819));
  };
  write_level(kLevelRow, search.half, search.level_half);
  write_level(kEarlierLevelRow, search.half - search.level_half, search.level_half);
  write_level(kWideLevelRow, search.half, search.half);
  T *plain = low, *flattened = energies + (2 * search.half + 2) * L;
  correlate_lags(search, frame, energies, plain);
  flatten(search, frame, energies);
  correlate_lags(search, frame, energies, flattened);
  keep_highest_peaks(search, plain, flattened, out);
}

}  // namespace pv::PV_ISA
