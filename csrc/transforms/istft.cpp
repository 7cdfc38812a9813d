#include "transforms/istft.h"

namespace pv {

template <class T>
SynthesisWindow<T>::SynthesisWindow(const std::vector<double>& window)
    : scaled(row_stride(length_of(window))), squared(window.size()) {
  for (Index i = 0; i < length_of(window); ++i) {
    scaled[i] = static_cast<T>(window[i] / length_of(window));
    squared[i] = static_cast<T>(window[i] * window[i]);
  }
}

template <class T>
OverlapAdder<T>::OverlapAdder(const Kernels<T>& kernels, const Framing& framing,
                              const RealFft<T>& fft, const SynthesisWindow<T>& window,
                              Index n_frames, T* out, Index length, Workspace& workspace)
    : kernels_(kernels),
      framing_(framing),
      fft_(fft),
      window_(window),
      n_frames_(n_frames),
      length_(length),
      shift_(std::min(framing.hop, framing.length)),
      out_(out),
      scratch_(fft.take_scratch(workspace)),
      sum_(workspace.take_zeros<T>(row_stride(framing.length) + shift_)),
      weights_(workspace.take_zeros<T>(framing.length + shift_)),
      gains_(workspace.take<T>(framing.length)) {}

template <class T>
void OverlapAdder<T>::add(T* re, T* im) {
  const Index n_fft = framing_.length;
  kernels_.inverse_overlap_add(fft_.view(), re, im, window_.scaled.data(), shift_, sum_, scratch_);
  // Once the first frame has left the buffer, the weights no longer change.
  const bool settling = frame_ * shift_ < n_fft, last = frame_ == n_frames_ - 1;
  const Index finished = last ? n_fft : shift_;
  if (settling) kernels_.add(weights_ + shift_, window_.squared.data(), n_fft, weights_);
  if (settling || last) kernels_.inverse_or_one(weights_, finished, gains_);
  write_finished(finished);
  if (last) std::fill(out_ + written_, out_ + length_, T{});
  ++frame_;
}

template <class T>
void OverlapAdder<T>::write_finished(Index count) {
  const Index start = framing_.start(frame_);
  const Index begin = std::max<Index>(start, 0), end = std::min(start + count, length_);
  if (begin >= end) return;
  std::fill(out_ + written_, out_ + begin, T{});
  kernels_.multiply(sum_ + begin - start, gains_ + begin - start, end - begin, out_ + begin);
  written_ = end;
}

template struct SynthesisWindow<float>;
template struct SynthesisWindow<double>;
template class OverlapAdder<float>;
template class OverlapAdder<double>;

template <class T>
void IstftPlan<T>::compute(const Array& in, const Array& out, Workspace& workspace) const {
  const Index bins = in.rows;
  T *re = workspace.take<T>(row_stride(bins)), *im = workspace.take<T>(row_stride(bins));
  for (Index channel = 0; channel < in.channels; ++channel) {
    const Workspace::Scope scope(workspace);
    OverlapAdder<T> signal = adder(in.columns, out.channel<T>(channel), out.columns, workspace);
    const T* spectrum = in.channel<const T>(channel, 2);
    for (Index frame = 0; frame < in.columns; ++frame, spectrum += 2 * bins) {
      require_finite_values(kernels_, spectrum, 2 * bins);
      kernels_.deinterleave(spectrum, bins, re, im);
      signal.add(re, im);
      workspace.progress(framing_.length);
    }
  }
}

template class IstftPlan<float>;
template class IstftPlan<double>;

PlanPtr make_istft(const Target& target, const StftOptions& options) {
  return make_plan<IstftPlan>(target, options);
}

}  // namespace pv
