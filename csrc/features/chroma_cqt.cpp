#include "features/chroma_cqt.h"

#include "features/filter_stages.h"
#include "plan.h"
#include "tables/pitch_classes.h"

namespace pv {
namespace {

CqtOptions cqt_options(const ChromaCqtOptions& chroma) {
  require_between("n_octaves", chroma.n_octaves, 1, 32);
  require_between("bins_per_octave", chroma.bins_per_octave, 1, kMaxFilters);
  require_norm(chroma.norm);
  CqtOptions options;
  options.hop_length = chroma.hop_length;
  options.n_bins = chroma.n_octaves * chroma.bins_per_octave;
  options.bins_per_octave = chroma.bins_per_octave;
  options.fmin = chroma.fmin;
  options.tuning = chroma.tuning;
  return options;
}

}  // namespace

template <class T>
ChromaCqt<T>::ChromaCqt(const KernelSet& set, double sr, const ChromaCqtOptions& options)
    : kernels_(kernels_for<T>(set)),
      options_(options),
      cqt_(set, sr, cqt_options(options)),
      classes_(cqt_pitch_classes(options.n_octaves * options.bins_per_octave, options)) {}

template <class T>
const T* ChromaCqt<T>::run(const CqtTable<T>& table, const T* samples, Index n,
                           Workspace& workspace) const {
  const Index n_chroma = options_.n_chroma, n_frames = cqt_.frames(n);
  T* tiles = workspace.take_zeros<T>(round_up(n_frames, kernels_.lanes) * n_chroma);
  cqt_.run(table, samples, n, workspace, [&](const CqtBlock<T>& block) {
    kernels_.add_magnitudes(block.re, block.im, block.n_bins, &classes_[block.first_bin],
                            tiles + block.first_frame * n_chroma);
  });
  for (Index first = 0; first < n_frames; first += kernels_.lanes)
    threshold_and_normalize(kernels_, tiles + first * n_chroma, n_chroma, options_.threshold,
                            options_.norm);
  return tiles;
}

template class ChromaCqt<float>;
template class ChromaCqt<double>;

namespace {

template <class T>
class ChromaCqtPlan final : public Plan {
 public:
  ChromaCqtPlan(const KernelSet& set, double sr, const ChromaCqtOptions& options)
      : kernels_(kernels_for<T>(set)), chroma_(set, sr, options), n_chroma_(options.n_chroma) {}

  Index rows() const override { return n_chroma_; }
  Index columns(Index n_samples) const override { return chroma_.cqt().frames(n_samples); }
  Index bytes() const override { return chroma_.cqt().bytes(); }

 private:
  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    std::unique_ptr<CqtTable<T>> spare;
    const CqtTable<T>& table = chroma_.cqt().table_for(in, spare, workspace);
    for (Index channel = 0; channel < in.channels; ++channel) {
      const Workspace::Scope scope(workspace);
      const T* tiles = chroma_.run(table, in.channel<const T>(channel), in.columns, workspace);
      for (Index first = 0; first < out.columns; first += kernels_.lanes) {
        kernels_.store_tile(tiles + first * n_chroma_, n_chroma_,
                            std::min(kernels_.lanes, out.columns - first),
                            out.channel<T>(channel) + first, out.columns);
      }
    }
  }

  const Kernels<T>& kernels_;
  ChromaCqt<T> chroma_;
  Index n_chroma_;
};

}  // namespace

PlanPtr make_chroma_cqt(const Target& target, double sr, const ChromaCqtOptions& options) {
  return make_plan<ChromaCqtPlan>(target, sr, options);
}

}  // namespace pv
