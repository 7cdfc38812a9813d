#include "features/tonnetz.h"

#include "tables/pitch_classes.h"

namespace pv {
namespace {

constexpr Index kChroma = 12;

ChromaCqtOptions chroma_options(double tuning, Index hop_length) {
  ChromaCqtOptions options;
  options.hop_length = hop_length;
  options.tuning = tuning;
  return options;
}

}  // namespace

template <class T>
Tonnetz<T>::Tonnetz(const KernelSet& set, double sr, double tuning, const TonnetzOptions& options)
    : kernels_(kernels_for<T>(set)),
      hop_(options.hop_length),
      chroma_(set, sr, chroma_options(tuning, hop_)),
      centroid_(kernels_, tonnetz_matrix(kChroma), {{}, 1, kUnset, kUnset}) {
  if (options.harmonic) harmonic_.emplace(set, StftOptions{}, SeparationOptions{}, false);
}

template <class T>
Index Tonnetz<T>::bytes() const {
  return (harmonic_ ? harmonic_->bytes() : 0) + chroma_.cqt().bytes() + centroid_.bytes();
}

template <class T>
bool Tonnetz<T>::analyses_with(const StftOptions& stft) const {
  const StftOptions own;
  return harmonic_ && stft.n_fft == own.n_fft && stft.hop_length == own.hop_length &&
         stft.center == own.center && stft.pad_mode == own.pad_mode &&
         stft.preemphasis == own.preemphasis && padded_window(stft) == padded_window(own);
}

template <class T>
void Tonnetz<T>::run(const T* samples, Index n, Index hop, Index n_frames, Sink<T>& sink,
                     Workspace& workspace, const typename Separation<T>::Observer& observer) const {
  const Workspace::Scope scope(workspace);
  if (harmonic_) {
    require_valid_samples(kernels_, samples, 0, n);
    T* harmonic = workspace.take<T>(n);
    harmonic_->run(samples, n, harmonic, workspace, observer);
    samples = harmonic;
  }
  std::unique_ptr<CqtTable<T>> spare;
  const Array signal{const_cast<T*>(samples), 1, 1, n};
  const T* chroma =
      chroma_.run(chroma_.cqt().table_for(signal, spare, workspace), samples, n, workspace);

  const Index lanes = kernels_.lanes, own_frames = chroma_.cqt().frames(n);
  if (!sink.keeps_frames()) hop = hop_, n_frames = own_frames;
  T* gathered = workspace.take<T>(kChroma * lanes);
  T* scratch = workspace.take<T>(centroid_.shape.scratch_rows * lanes);
  for (Index first = 0; first < n_frames; first += lanes) {
    for (Index lane = 0; hop != hop_ && lane < lanes; ++lane) {
      const Index nearest = std::min(((first + lane) * hop + hop_ / 2) / hop_, own_frames - 1);
      const T* column = chroma + nearest / lanes * lanes * kChroma + nearest % lanes;
      for (Index row = 0; row < kChroma; ++row) gathered[row * lanes + lane] = column[row * lanes];
    }
    const T* tile = hop == hop_ ? chroma + first * kChroma : gathered;
    sink.write(centroid_.project(tile, scratch), first, std::min(lanes, n_frames - first));
  }
  sink.finish();
}

template class Tonnetz<float>;
template class Tonnetz<double>;

}  // namespace pv
