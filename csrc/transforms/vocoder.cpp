#include "transforms/vocoder.h"

#include "kernels/signal_api.h"
#include "transforms/istft.h"

namespace pv {
namespace {

Index whole_count(double count) { return std::lrint(std::min(count, 1e18)); }

template <class T>
class Vocoder {
 public:
  Vocoder(const KernelSet& set, Index n_bins, const VocoderOptions& options)
      : kernels_(*kernels_for<T>(set).signal),
        n_bins_(n_bins),
        rate_(options.rate),
        advances_(row_stride(n_bins)) {
    require_positive("rate", options.rate);
    require_between("n_fft", options.n_fft, 1, kMaxFftSize);
    require_between("hop_length", options.hop_length, 0, kMaxHop);
    const double per_bin = hz_per_bin(2 * kPi, options.n_fft);
    for (Index bin = 0; bin < n_bins; ++bin) advances_[bin] = options.hop_length * (bin * per_bin);
  }

  Index bins() const { return n_bins_; }
  double rate() const { return rate_; }
  Index bytes() const { return bytes_of(advances_); }
  Index steps(Index n_frames) const { return whole_count(std::ceil(n_frames / rate_)); }

  // Calls read(frame, pairs) for the frames that it needs, and write(step, re, im) for each step.
  template <class Read, class Write>
  void run(Index n_frames, Workspace& workspace, const Read& read, const Write& write) const {
    const Index stride = row_stride(n_bins_);
    const auto new_row = [&] { return workspace.take_zeros<T>(stride); };
    T *pairs = workspace.take_zeros<T>(2 * stride), *phases = new_row();
    T *re = new_row(), *im = new_row();
    const PolarRow<T> rows[] = {{new_row(), new_row()}, {new_row(), new_row()}};
    Index held[] = {-1, -1};
    const auto polar = [&](Index frame) {
      const Index slot = frame % 2;
      if (held[slot] == frame) return rows[slot];
      if (frame < n_frames) read(frame, pairs);
      else std::fill_n(pairs, 2 * n_bins_, T{});
      kernels_.to_polar(pairs, n_bins_, rows[slot]);
      held[slot] = frame;
      return rows[slot];
    };

    std::copy_n(polar(0).angles, n_bins_, phases);
    for (Index step = 0, n_steps = steps(n_frames); step < n_steps; ++step) {
      const double place = step * rate_;
      const Index frame = static_cast<Index>(place);
      const PolarRow<T> before = polar(frame), after = polar(frame + 1);
      kernels_.advance_phases(before, after, static_cast<T>(place - frame), advances_.data(),
                              n_bins_, phases, re, im);
      write(step, re, im);
      workspace.progress(4 * n_bins_);
    }
  }

 private:
  const SignalKernels<T>& kernels_;
  Index n_bins_;
  double rate_;
  AlignedVector<double> advances_;  // of each bin's own frequency over a hop, in radians
};

template <class T>
class VocoderPlan final : public Plan {
 public:
  VocoderPlan(const KernelSet& set, Index n_bins, const VocoderOptions& options)
      : kernels_(kernels_for<T>(set)), vocoder_(set, n_bins, options) {}

  Index input_rows() const override { return vocoder_.bins(); }
  Index rows() const override { return vocoder_.bins(); }
  Index columns(Index n_frames) const override { return vocoder_.steps(n_frames); }
  Index bytes() const override { return vocoder_.bytes(); }

 private:
  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    const Index row_size = 2 * rows();
    for (Index channel = 0; channel < in.channels; ++channel) {
      const Workspace::Scope scope(workspace);
      const T* spectra = in.channel<const T>(channel, 2);
      T* paced = out.channel<T>(channel, 2);
      require_finite_values(kernels_, spectra, in.columns * row_size);
      vocoder_.run(
          in.columns, workspace,
          [&](Index frame, T* pairs) { std::copy_n(spectra + frame * row_size, row_size, pairs); },
          [&](Index step, const T* re, const T* im) {
            kernels_.signal->interleave_rows(re, im, rows(), paced + step * row_size);
          });
    }
  }

  const Kernels<T>& kernels_;
  Vocoder<T> vocoder_;
};

template <class T>
class StretchPlan final : public Plan {
 public:
  StretchPlan(const KernelSet& set, const PlanPtr& stft, const PlanPtr& istft,
              const VocoderOptions& options)
      : kernels_(kernels_for<T>(set)),
        analysis_(std::dynamic_pointer_cast<const StftPlan<T>>(stft)),
        synthesis_(std::dynamic_pointer_cast<const IstftPlan<T>>(istft)),
        vocoder_(set, stft->rows(), options) {
    require(analysis_ && synthesis_ && stft->rows() == istft->input_rows(),
            "the plans do not fit each other");
  }

  Index rows() const override { return 1; }
  Index columns(Index n_samples) const override {
    return std::max<Index>(1, whole_count(n_samples / vocoder_.rate()));
  }
  Index bytes() const override { return vocoder_.bytes(); }

 private:
  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    require_valid_signal(kernels_, in);
    const Stft<T>& stft = analysis_->stft();
    const Framing& framing = stft.framing();
    const Index n_frames = framing.count(in.columns);
    FrameReader<T> reader(kernels_, framing, workspace);
    void* scratch = stft.take_scratch(workspace);
    for (Index channel = 0; channel < in.channels; ++channel) {
      const Workspace::Scope scope(workspace);
      const T* samples = in.channel<const T>(channel);
      OverlapAdder<T> adder = synthesis_->adder(vocoder_.steps(n_frames), out.channel<T>(channel),
                                                out.columns, workspace);
      vocoder_.run(
          n_frames, workspace,
          [&](Index frame, T* pairs) {
            stft.complex(reader.read(samples, in.columns, framing.start(frame)), pairs, scratch);
          },
          [&](Index, T* re, T* im) { adder.add(re, im); });
    }
  }

  const Kernels<T>& kernels_;
  std::shared_ptr<const StftPlan<T>> analysis_;
  std::shared_ptr<const IstftPlan<T>> synthesis_;
  Vocoder<T> vocoder_;
};

}  // namespace

PlanPtr make_vocoder(const Target& target, Index n_bins, const VocoderOptions& options) {
  return make_plan<VocoderPlan>(target, n_bins, options);
}

PlanPtr make_stretch(const Target& target, const PlanPtr& stft, const PlanPtr& istft,
                     const VocoderOptions& options) {
  return make_plan<StretchPlan>(target, stft, istft, options);
}

}  // namespace pv
