#include "features/tonnetz.h"

#include <numeric>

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

template <class T>
typename ClipFamily<T>::Shape shape_of(double sr, double tuning, Index hop) {
  require_between("hop_length", hop, 1, kMaxHop);
  // The lowest filter and the decimators reach under 3 s, and the harmonic step 20 of its frames.
  const Index context = std::lrint(4 * sr) + 32 * StftOptions{}.hop_length;
  return {Tonnetz<T>::kRows, context, std::lcm(hop, StftOptions{}.hop_length), !is_set(tuning)};
}

}  // namespace

template <class T>
Tonnetz<T>::Tonnetz(const KernelSet& set, double sr, const Framing& plan, double tuning,
                    const TonnetzOptions& options)
    : ClipFamily<T>(shape_of<T>(sr, tuning, options.hop_length)),
      kernels_(kernels_for<T>(set)),
      plan_(plan),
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
Part<T> Tonnetz<T>::tonal_part(Part<T> part, Workspace& workspace, const Observer& observer) const {
  if (!harmonic_) return part;
  require_valid_samples(kernels_, part.samples, 0, part.n_samples);
  T* harmonic = workspace.take<T>(part.n_samples);
  harmonic_->run(part.samples, part.n_samples, harmonic, workspace, observer);
  part.samples = harmonic;
  return part;
}

// `chroma` holds the tiles of all the part's samples, context included.
template <class T>
void Tonnetz<T>::write(const Part<T>& part, const T* chroma, Sink<T>& sink,
                       Workspace& workspace) const {
  const Index lanes = kernels_.lanes, n_chroma_frames = chroma_.cqt().frames(part.n_samples);
  const Index hop = sink.keeps_frames() ? plan_.hop : hop_;
  const FrameRange frames = sink.keeps_frames()
                                ? part.own_frames(plan_)
                                : part.own_frames(hop_, part.offset / hop_ + n_chroma_frames);
  const Index first_centre = sink.keeps_frames() ? plan_.length / 2 - plan_.lead : 0;
  const bool same_tiles = hop == hop_ && first_centre == 0 && part.is_whole();
  T* gathered = workspace.take<T>(kChroma * lanes);
  T* scratch = workspace.take<T>(centroid_.shape.scratch_rows * lanes);
  for (Index first = frames.first; first < frames.end; first += lanes) {
    for (Index lane = 0; !same_tiles && lane < lanes; ++lane) {
      const Index place = first_centre + (first + lane) * hop - part.offset;
      const Index nearest = std::min((place + hop_ / 2) / hop_, n_chroma_frames - 1);
      const T* column = chroma + nearest / lanes * lanes * kChroma + nearest % lanes;
      for (Index row = 0; row < kChroma; ++row) gathered[row * lanes + lane] = column[row * lanes];
    }
    const T* tile = same_tiles ? chroma + first * kChroma : gathered;
    sink.write(centroid_.project(tile, scratch), first, std::min(lanes, frames.end - first));
  }
}

template <class T>
class Tonnetz<T>::Run final : public ClipFamily<T>::Run {
 public:
  explicit Run(const Tonnetz& family) : family_(family), cqt_(family.chroma_.cqt()) {}

  void survey(const Part<T>& part, Workspace& workspace) override {
    if (!cqt_.estimator()) return;
    const Workspace::Scope scope(workspace);
    cqt_.estimator()->count(family_.tonal_part(part, workspace, nullptr), tunings_, workspace);
  }

  void push(const Part<T>& part, Sink<T>& sink, Workspace& workspace,
            const typename ClipFamily<T>::Shared& shared) override {
    const Workspace::Scope scope(workspace);
    const Part<T> tonal = family_.tonal_part(part, workspace, shared.observer);
    if (part.is_whole()) {
      const Array signal{const_cast<T*>(tonal.samples), 1, 1, tonal.n_samples};
      table_ = &cqt_.table_for(signal, spare_, workspace);
    } else if (!table_) {
      table_ = &cqt_.table_at(tunings_.most_common(), spare_);
    }
    const T* chroma = family_.chroma_.run(*table_, tonal.samples, tonal.n_samples, workspace);
    family_.write(part, chroma, sink, workspace);
  }

 private:
  const Tonnetz& family_;
  const Cqt<T>& cqt_;
  TuningCounts tunings_;
  const CqtTable<T>* table_ = nullptr;
  std::unique_ptr<CqtTable<T>> spare_;
};

template <class T>
std::unique_ptr<typename ClipFamily<T>::Run> Tonnetz<T>::start() const {
  return std::make_unique<Run>(*this);
}

template class Tonnetz<float>;
template class Tonnetz<double>;

}  // namespace pv
