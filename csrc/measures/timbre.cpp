#include "measures/timbre.h"

#include "tables/dct.h"
#include "tables/mel.h"

namespace pv {
namespace {

// The harmonics of a low voice must stand apart.
constexpr double kWindowSeconds = 0.04;
constexpr double kLowestHz = 50, kHighestHz = 7600;
// The rows that follow the mel bands, and those that follow the MFCCs.
enum { kLowEnergyRow = kTimbreBands, kHighEnergyRow, kBandRows };
enum { kLowSlopeRow = kTimbreMfccs, kMidSlopeRow, kShapeRows };

Index window_length(double sr) { return 2 * smooth_size(std::lrint(sr * kWindowSeconds / 2)); }

std::vector<double> band_edges(double sr) {
  const double lowest = hz_to_mel(kLowestHz, true);
  const double step = (hz_to_mel(std::min(kHighestHz, sr / 2), true) - lowest) / (kTimbreBands + 1);
  std::vector<double> edges;
  for (int i = 0; i < kTimbreBands + 2; ++i) edges.push_back(mel_to_hz(lowest + i * step, true));
  return edges;
}

}  // namespace

template <class T>
TimbreMeter<T>::TimbreMeter(const KernelSet& set, double sr)
    : kernels_(kernels_for<T>(set)),
      n_fft_(window_length(sr)),
      bin_hz_(sr / n_fft_),
      edges_(band_edges(sr)),
      n_bins_(std::lrint(edges_.back() / bin_hz_) + 1),
      fft_(set, gaussian_window(n_fft_, 12 * std::pow(n_fft_ / (sr * kWindowSeconds), 2))),
      bands_(kernels_, band_matrix()),
      shapes_(kernels_, shape_matrix()) {}

template <class T>
Index TimbreMeter<T>::bands_below(double hz) const {
  return std::lower_bound(edges_.begin() + 1, edges_.end() - 1, hz) - (edges_.begin() + 1);
}

template <class T>
Matrix TimbreMeter<T>::band_matrix() const {
  Matrix matrix{n_bins_, std::vector<BandedRow>(kBandRows)};
  const auto fill = [&](int row, double from, double to, const auto& weight_at) {
    BandedRow& band = matrix.rows[row];
    band.begin = std::lrint(std::ceil(from / bin_hz_));
    for (Index bin = band.begin; bin < n_bins_ && bin * bin_hz_ < to; ++bin)
      band.weights.push_back(weight_at(bin * bin_hz_) / n_fft_ / n_fft_);
  };
  for (int row = 0; row < kTimbreBands; ++row) {
    const double* edge = &edges_[row];
    fill(row, edge[0], edge[2], [=](double hz) {
      const double height = std::min(ramp(hz, edge[0], edge[1]), ramp(hz, edge[2], edge[1]));
      return height * 200 / (edge[2] - edge[0]);
    });
  }
  fill(kLowEnergyRow, kLowestHz, 1000, [](double) { return 1.0; });
  fill(kHighEnergyRow, 1000, 5000, [](double) { return 1.0; });
  return matrix;
}

template <class T>
Matrix TimbreMeter<T>::shape_matrix() const {
  Matrix matrix = dct_matrix(kTimbreBands, {kTimbreMfccs + 1});
  matrix.rows.erase(matrix.rows.begin());
  // The least-squares slope of the bands' levels against their octaves.
  const auto add_slope = [&](Index begin, Index end) {
    BandedRow row{begin, {}};
    double mean = 0, spread = 0;
    for (Index band = begin; band < end; ++band)
      mean += std::log2(edges_[band + 1]) / (end - begin);
    for (Index band = begin; band < end; ++band) {
      row.weights.push_back(std::log2(edges_[band + 1]) - mean);
      spread += row.weights.back() * row.weights.back();
    }
    for (double& weight : row.weights) weight /= spread;
    matrix.rows.push_back(row);
  };
  add_slope(0, bands_below(500));
  add_slope(bands_below(500), bands_below(1500));
  return matrix;
}

template <class T>
Index TimbreMeter<T>::scratch_size() const {
  const Index tile_rows = 2 * row_stride(n_fft_ / 2 + 1) + row_stride(kBandRows + kShapeRows);
  return tile_rows * kernels_.lanes + row_stride(n_fft_) + fft_.fft.scratch_size();
}

template <class T>
void TimbreMeter<T>::measure(const Signal<T>& signal, const Index* centres, Index count,
                             Timbre* out, T* scratch) const {
  const Index lanes = kernels_.lanes, stride = row_stride(n_fft_ / 2 + 1);
  T *rows = scratch, *tile = rows + stride * lanes, *levels = tile + stride * lanes;
  T* shapes = levels + bands_.padded_rows() * lanes;
  T* frame = levels + row_stride(kBandRows + kShapeRows) * lanes;
  T* fft_scratch = Fft<T>::scratch_in(frame + row_stride(n_fft_));
  for (Index lane = 0; lane < count; ++lane) {
    signal.read_centred(kernels_, centres[lane] - n_fft_ / 2, n_fft_, frame);
    kernels_.spectrum.power(fft_.fft.view(), frame, fft_.window.data(), rows + lane * stride,
                            fft_scratch);
  }
  kernels_.rows_to_tile(rows, stride, count, n_bins_, tile);
  bands_.apply(tile, levels);
  kernels_.scaled_log(levels, kBandRows * lanes, T(kSilentPower / 1000), T(kDecibels), 0, levels);
  shapes_.apply(levels, shapes);

  const Index split = bands_below(2000), end = bands_below(5000);
  for (Index lane = 0; lane < count; ++lane) {
    const auto at = [&](const T* values, int row) { return float(values[row * lanes + lane]); };
    Timbre& timbre = out[lane];
    for (int row = 0; row < kTimbreBands; ++row) timbre.levels[row] = at(levels, row);
    for (int row = 0; row < kTimbreMfccs; ++row) timbre.mfccs[row] = at(shapes, row);
    timbre.alpha_ratio = at(levels, kHighEnergyRow) - at(levels, kLowEnergyRow);
    timbre.hammarberg = *std::max_element(timbre.levels, timbre.levels + split) -
                        *std::max_element(timbre.levels + split, timbre.levels + end);
    timbre.low_slope = at(shapes, kLowSlopeRow);
    timbre.mid_slope = at(shapes, kMidSlopeRow);
  }
}

template <class T>
HarmonicDifferences TimbreMeter<T>::harmonics(Index lane, double pitch, double f1, double f3,
                                              const T* scratch) const {
  const T* powers = scratch + lane * row_stride(n_fft_ / 2 + 1);
  const auto strongest = [&](double hz, double leeway) {
    const auto bin = [&](double of) {
      return std::clamp<Index>(std::lrint(of / bin_hz_), 0, n_bins_ - 1);
    };
    return *std::max_element(powers + bin(hz - leeway), powers + bin(hz + leeway) + 1) +
           kSilentPower;
  };
  const double first = strongest(pitch, pitch / 4);
  const auto below_first = [&](double hz, double leeway) {
    return float(kDecibels) * std::log(static_cast<float>(first / strongest(hz, leeway)));
  };
  return {below_first(2 * pitch, pitch / 4), below_first(f1, pitch * 0.6),
          below_first(f3, pitch * 0.6)};
}

template class TimbreMeter<float>;
template class TimbreMeter<double>;

}  // namespace pv
