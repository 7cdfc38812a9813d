#include "measures/formant_candidates.h"

namespace pv {
namespace {

constexpr double kWindowSeconds = 0.05, kWindowSteepness = 12;
// Above this the spectrum is raised by 6 dB an octave, which undoes the slope of the source.
constexpr double kEmphasisHz = 80;
// Where each formant usually lies, as a share of the ceiling.
constexpr double kUsualPlaces[kFormants] = {0.1, 0.3, 0.485, 0.785};
// Sound from a telephone ends here, whatever rate it is stored at.
constexpr double kNarrowBandHz = 4000;
// A tract's band may be cut short by this much before it gives up a resonance.
constexpr double kBandLeeway = 1.065;
constexpr Index kLagRows = 12;  // of each tract, in whole groups of a filterbank

Index window_length(double sr) {
  require(sr >= 6000, "formants need a rate of 6000 Hz or more, not ", sr, " Hz");
  return 2 * std::lrint(sr * kWindowSeconds / 2);
}

std::vector<double> window_in(Index n_fft, Index length) {
  std::vector<double> window = gaussian_window(length, kWindowSteepness);
  window.resize(n_fft);
  return window;
}

}  // namespace

template <class T>
FormantCandidates<T>::FormantCandidates(const KernelSet& set, double sr)
    : kernels_(kernels_for<T>(set)),
      length_(window_length(sr)),
      n_fft_(2 * smooth_size(length_ / 2)),
      bin_hz_(sr / n_fft_),
      n_bins_(std::min<Index>(n_fft_ / 2, std::lrint(tract_ceiling(kTracts - 1) / bin_hz_)) + 1),
      fft_(set, window_in(n_fft_, length_)),
      wide_(models_up_to(sr / 2)),
      narrow_(models_up_to(std::min(sr / 2, kNarrowBandHz))) {}

template <class T>
auto FormantCandidates<T>::models_up_to(double highest_hz) const -> Models {
  std::vector<FormantModel> tracts(kTracts);
  Matrix cosines{n_bins_, std::vector<BandedRow>(kTracts * kLagRows)};
  for (int tract = 0; tract < kTracts; ++tract) {
    FormantModel& model = tracts[tract];
    const double ceiling = tract_ceiling(tract), spacing = ceiling / kMostResonances;
    model.resonances =
        std::clamp(static_cast<int>(highest_hz * kBandLeeway / spacing), 3, kMostResonances);
    const Index last_bin = std::lrint(std::min(model.resonances * spacing, highest_hz) / bin_hz_);
    model.band = last_bin * bin_hz_;
    for (int k = 0; k < kFormants; ++k) model.usual_log_hz[k] = std::log(kUsualPlaces[k] * ceiling);
    for (Index lag = 0; lag <= 2 * model.resonances; ++lag) {
      std::vector<double>& weights = cosines.rows[tract * kLagRows + lag].weights;
      for (Index bin = 0; bin <= last_bin; ++bin) {
        const double emphasis = std::pow(bin * bin_hz_, 2) + kEmphasisHz * kEmphasisHz;
        const double share = bin == 0 || bin == last_bin ? 0.5 : 1;
        weights.push_back(share * emphasis * 1e-8 * std::cos(kPi * lag * bin / last_bin));
      }
    }
  }
  return {tracts, {kernels_, cosines}};
}

// Whether what lies above a telephone's band is 40 dB below the top of that band.
template <class T>
bool FormantCandidates<T>::is_narrow(const T* powers) const {
  const Index edge = std::lrint(kNarrowBandHz / bin_hz_), past = edge + edge / 20;
  if (past >= n_bins_) return true;
  const T top = kernels_.sum(powers + edge / 2, edge / 2);
  return kernels_.sum(powers + past, n_bins_ - past) < top * T(1e-4);
}

template <class T>
Index FormantCandidates<T>::scratch_size() const {
  const Index tile_rows = 2 * row_stride(n_fft_ / 2 + 1) + kTracts * kLagRows + kFormantRows;
  return row_stride(n_fft_) + tile_rows * kernels_.lanes + kSlack + fft_.fft.scratch_size();
}

template <class T>
void FormantCandidates<T>::measure(const Signal<T>& signal, const Index* centres, Index count,
                                   FormantEvidence* const* out, T* scratch) const {
  const Index lanes = kernels_.lanes, stride = row_stride(n_fft_ / 2 + 1);
  T *frame = scratch, *rows = frame + row_stride(n_fft_), *tile = rows + stride * lanes;
  T *lags = tile + stride * lanes, *found = lags + kTracts * kLagRows * lanes;
  T* fft_scratch = Fft<T>::scratch_in(found + round_up(kFormantRows * lanes, kSlack));

  const Models* models_of[kMostLanes];
  for (Index lane = 0; lane < count; ++lane) {
    signal.read_centred(kernels_, centres[lane] - length_ / 2, length_, frame);
    T* powers = rows + lane * stride;
    kernels_.spectrum.power(fft_.fft.view(), frame, fft_.window.data(), powers, fft_scratch);
    models_of[lane] = is_narrow(powers) ? &narrow_ : &wide_;
  }
  kernels_.rows_to_tile(rows, stride, count, n_bins_, tile);

  for (const Models* models : {&wide_, &narrow_}) {
    if (std::count(models_of, models_of + count, models) == 0) continue;
    models->cosines.apply(tile, lags);
    for (int tract = 0; tract < kTracts; ++tract) {
      kernels_.measures.fit_formants(models->tracts[tract], lags + tract * kLagRows * lanes, found);
      for (Index lane = 0; lane < count; ++lane) {
        for (int row = 0; models_of[lane] == models && row < kFormantRows; ++row)
          out[lane]->rows[row][tract] = static_cast<float>(found[row * lanes + lane]);
      }
    }
  }
}

template class FormantCandidates<float>;
template class FormantCandidates<double>;

}  // namespace pv
