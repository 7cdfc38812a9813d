#include "transforms/autocorrelation.h"

#include "transforms/fft_layout.h"

namespace pv {

template <class T>
Autocorrelator<T>::Autocorrelator(const KernelSet& set, Index span)
    : kernels_(kernels_for<T>(set)),
      size_(2 * fast_fft_size(divide_up(span, 2), kernels_.lanes, set.registers)),
      fft_(set, std::vector<double>(size_, 1)),
      inverse_window_(row_stride(size_)) {
  std::fill_n(inverse_window_.begin(), size_, T{1} / size_);
}

template <class T>
auto Autocorrelator<T>::take_scratch(Workspace& workspace) const -> Scratch {
  const Index row = row_stride(size_), half_row = row_stride(size_ / 2 + 1);
  return {workspace.take_zeros<T>(row), workspace.take_zeros<T>(half_row),
          workspace.take_zeros<T>(half_row), workspace.take_zeros<T>(2 * row),
          fft_.fft.take_scratch(workspace)};
}

template <class T>
const T* Autocorrelator<T>::run(const T* samples, Index n, const Scratch& scratch) const {
  const RealFftView<T>& fft = fft_.fft.view();
  std::copy_n(samples, n, scratch.padded);
  kernels_.spectrum.power(fft, scratch.padded, fft_.window.data(), scratch.powers, scratch.fft);
  // With a hop of a whole row, the frame is added to zeros.
  kernels_.inverse_overlap_add(fft, scratch.powers, scratch.zeros, inverse_window_.data(),
                               row_stride(size_), scratch.lags, scratch.fft);
  return scratch.lags;
}

template class Autocorrelator<float>;
template class Autocorrelator<double>;

namespace {

template <class T>
class AutocorrelationPlan final : public Plan {
 public:
  AutocorrelationPlan(const KernelSet& set, Index span)
      : kernels_(kernels_for<T>(set)), span_(span), correlator_(set, span) {}

  Index rows() const override { return 1; }
  Index columns(Index n_samples) const override { return n_samples; }
  Index bytes() const override { return correlator_.bytes(); }

 private:
  bool any_output_length() const override { return true; }

  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    require(in.columns + out.columns - 1 <= span_, "the signal is too long for this plan");
    require_valid_signal(kernels_, in);
    const auto scratch = correlator_.take_scratch(workspace);
    for (Index channel = 0; channel < in.channels; ++channel) {
      const T* lags = correlator_.run(in.channel<const T>(channel), in.columns, scratch);
      std::copy_n(lags, out.columns, out.channel<T>(channel));
      workspace.progress(span_);
    }
  }

  const Kernels<T>& kernels_;
  Index span_;
  Autocorrelator<T> correlator_;
};

}  // namespace

PlanPtr make_autocorrelation(const Target& target, Index span) {
  require_between("span", span, 2, kLongestAutocorrelation);
  return make_plan<AutocorrelationPlan>(target, span);
}

}  // namespace pv
