#include "transforms/separation.h"

#include "plan.h"

namespace pv {

template <class T>
Separation<T>::Separation(const KernelSet& set, const StftOptions& stft,
                          const SeparationOptions& options, bool precise)
    : kernels_(kernels_for<T>(set)),
      options_(options),
      masks_(options),
      analysis_(set, stft, {false, precise}),
      synthesis_(padded_window(stft)) {
  if (!analysis_.native_fft()) own_inverse_.emplace(set, stft.n_fft);
}

template <class T>
void Separation<T>::run(const T* samples, Index n, T* out, Workspace& workspace,
                        const Observer& observer) const {
  const Workspace::Scope scope(workspace);
  const Framing& framing = analysis_.framing();
  const Index n_frames = framing.count(n), bins = analysis_.bins(), stride = row_stride(bins);
  Medians<T> medians(kernels_, options_, bins, n_frames, workspace);
  const RowRing<T> spectra(medians.frames_in_flight(), n_frames, 2 * stride, workspace);
  FrameReader<T> reader(kernels_, framing, workspace);
  void* scratch = analysis_.take_scratch(workspace);
  T* masked = workspace.take<T>(2 * stride);
  const RealFft<T>& inverse = own_inverse_ ? *own_inverse_ : *analysis_.native_fft();
  std::optional<OverlapAdder<T>> adders[2];
  for (Index part = 0; part < parts(); ++part)
    adders[part].emplace(kernels_, framing, inverse, synthesis_, n_frames, out + part * n, n,
                         workspace);

  medians.run(
      [&](Index frame, T* magnitudes) {
        analysis_.split(reader.read(samples, n, framing.start(frame)), spectra[frame],
                        spectra[frame] + stride, magnitudes, scratch);
      },
      [&](T* tile, Index first, Index count) {
        if (observer) observer(tile, first, count);
      },
      [&](Index frame, const T* along_time, const T* along_frequency) {
        for (Index part = 0; part < parts(); ++part) {
          masks_.apply(kernels_, part, along_time, along_frequency, spectra[frame],
                       spectra[frame] + stride, bins, masked, masked + stride);
          adders[part]->add(masked, masked + stride);
        }
      });
}

template class Separation<float>;
template class Separation<double>;

namespace {

template <class T>
class SeparationPlan final : public Plan {
 public:
  SeparationPlan(const KernelSet& set, const StftOptions& stft, const SeparationOptions& options)
      : kernels_(kernels_for<T>(set)), separation_(set, stft, options, true) {}

  Index rows() const override { return separation_.parts(); }
  Index columns(Index n_samples) const override { return n_samples; }
  Index bytes() const override { return separation_.bytes(); }

 private:
  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    require_valid_signal(kernels_, in);
    for (Index channel = 0; channel < in.channels; ++channel)
      separation_.run(in.channel<const T>(channel), in.columns, out.channel<T>(channel), workspace);
  }

  const Kernels<T>& kernels_;
  Separation<T> separation_;
};

}  // namespace

PlanPtr make_separation(const Target& target, const StftOptions& stft,
                        const SeparationOptions& options) {
  return make_plan<SeparationPlan>(target, stft, options);
}

}  // namespace pv
