#include "transforms/griffin_lim.h"

#include <utility>

#include "kernels/signal_api.h"
#include "transforms/istft.h"

namespace pv {
namespace {

template <class T>
class GriffinLimPlan final : public Plan {
 public:
  GriffinLimPlan(const KernelSet& set, const StftOptions& stft, const GriffinLimOptions& options)
      : kernels_(kernels_for<T>(set)),
        options_(options),
        analysis_(set, stft, SpectrumKind{}),
        synthesis_(padded_window(stft)) {
    require_between("n_iter", options.n_iter, 0, kMaxHop);
    require_non_negative("momentum", options.momentum);
  }

  Index input_rows() const override { return 2 * analysis_.bins(); }
  Index rows() const override { return 1; }
  Index columns(Index n_frames) const override { return analysis_.framing().span(n_frames); }
  Index bytes() const override { return analysis_.bytes() + synthesis_.bytes(); }

 private:
  bool any_output_length() const override { return true; }

  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    for (Index channel = 0; channel < in.channels; ++channel) {
      const T* frames = in.channel<const T>(channel);
      require_finite_values(kernels_, frames, in.rows * in.columns);
      rebuild(frames, in.columns, out.channel<T>(channel), out.columns, workspace);
    }
  }

  // Each round reads the signal of the round before and writes the next, a frame at a time.
  void rebuild(const T* frames, Index n_frames, T* out, Index length, Workspace& workspace) const {
    const Workspace::Scope scope(workspace);
    const Framing& framing = analysis_.framing();
    const SignalKernels<T>& kernels = *kernels_.signal;
    const Index bins = analysis_.bins(), stride = row_stride(bins);
    // A length with another number of frames only cuts or pads the last round.
    const bool fits = length > 0 && framing.count_or_zero(length) == n_frames;
    const Index n = fits ? length : std::max<Index>(1, framing.span(n_frames));
    T *heard = workspace.take<T>(n), *made = workspace.take<T>(n);
    const Index history_stride = 2 * round_up(bins, kernels_.lanes);
    T* history = workspace.take_zeros<T>(n_frames * history_stride);
    T *pairs = workspace.take_zeros<T>(2 * stride), *turns = workspace.take_zeros<T>(stride);
    T *re = workspace.take<T>(stride), *im = workspace.take<T>(stride);
    T* loose_magnitudes = workspace.take_zeros<T>(stride);
    FrameReader<T> reader(kernels_, framing, workspace);
    void* scratch = analysis_.take_scratch(workspace);
    const T share = static_cast<T>(options_.momentum / (1 + options_.momentum));

    for (Index round = 0; round <= options_.n_iter; ++round, std::swap(heard, made)) {
      const Workspace::Scope round_scope(workspace);
      const bool last = round == options_.n_iter;
      OverlapAdder<T> adder(kernels_, framing, *analysis_.native_fft(), synthesis_, n_frames,
                            last ? out : made, last ? length : n, workspace);
      for (Index frame = 0; frame < n_frames; ++frame) {
        const T *given = frames + 2 * bins * frame, *magnitudes = given;
        if (bins < kMostLanes) {  // otherwise the phases that follow are their slack
          std::copy_n(given, bins, loose_magnitudes);
          magnitudes = loose_magnitudes;
        }
        if (round == 0) {
          std::copy_n(given + bins, bins, turns);
          kernels.from_turns(magnitudes, turns, bins, re, im);
        } else {
          analysis_.complex(reader.read(heard, n, framing.start(frame)), pairs, scratch);
          kernels.impose_magnitudes(pairs, magnitudes, share, bins,
                                    history + frame * history_stride, re, im);
        }
        adder.add(re, im);
        workspace.progress(2 * framing.length);
      }
    }
  }

  const Kernels<T>& kernels_;
  GriffinLimOptions options_;
  Stft<T> analysis_;
  SynthesisWindow<T> synthesis_;
};

}  // namespace

PlanPtr make_griffin_lim(const Target& target, const StftOptions& stft,
                         const GriffinLimOptions& options) {
  return make_plan<GriffinLimPlan>(target, stft, options);
}

}  // namespace pv
