#include "transforms/harmonic.h"

#include "plan.h"

namespace pv {
namespace {

constexpr Index kMaxMedianWidth = 1023;

// The rows of the latest frames. Each aligned run of frames is contiguous.
template <class T>
class RowRing {
 public:
  RowRing(Index span, Index n_frames, Index stride, Workspace& workspace)
      : size_(round_up(std::min(span, n_frames), kMedianRun)),
        stride_(stride),
        rows_(workspace.take<T>(size_ * stride)) {}
  T* operator[](Index frame) const { return rows_ + frame % size_ * stride_; }

 private:
  Index size_, stride_;
  T* rows_;
};

}  // namespace

template <class T>
class Harmonic<T>::Run {
 public:
  Run(const Harmonic& plan, Index n_frames, Workspace& workspace)
      : plan_(plan),
        kernels_(plan.kernels_),
        n_frames_(n_frames),
        bins_(plan.framing_.length / 2 + 1),
        stride_(row_stride(bins_)),
        time_width_(plan.options_.time_width),
        frequency_width_(plan.options_.frequency_width),
        ahead_((time_width_ - 1) / 2),
        reader_(kernels_, plan.framing_, workspace),
        fft_scratch_(plan.analysis_.take_scratch(workspace)),
        magnitudes_(kMedianRun + time_width_ - 1, n_frames, stride_, workspace),
        spectra_(kMedianRun + ahead_, n_frames, 2 * stride_, workspace),
        neighbours_(workspace.take<const T*>(kMedianRun + time_width_ - 1)),
        along_time_(workspace.take<T>(kMedianRun * stride_)),
        along_frequency_(workspace.take<T>(kernels_.lanes * stride_)),
        tile_(workspace.take<T>((stride_ + frequency_width_) * kernels_.lanes)),
        median_scratch_(
            workspace.take<T>((std::max(time_width_, frequency_width_) + 1) * kernels_.lanes)),
        masked_(workspace.take<T>(2 * stride_)) {}

  void separate(const T* samples, Index n, Index first, OverlapAdder<T>& adder,
                const Observer& observer) {
    analyse(samples, n, std::min(first + kMedianRun + ahead_, n_frames_));
    median_along_time(first);
    const Index end = std::min(first + kMedianRun, n_frames_);
    for (Index start = first; start < end; start += kernels_.lanes) {
      const Index count = std::min(kernels_.lanes, end - start);
      median_along_frequency(start, count, observer);
      for (Index frame = start; frame < start + count; ++frame) {
        kernels_.apply_soft_mask(plan_.mask_, along_time_ + (frame - first) * stride_,
                                 along_frequency_ + (frame - start) * stride_, spectra_[frame],
                                 spectra_[frame] + stride_, bins_, masked_, masked_ + stride_);
        adder.add(masked_, masked_ + stride_);
      }
    }
  }

 private:
  void analyse(const T* samples, Index n, Index end) {
    for (; analysed_ < end; ++analysed_) {
      T* spectrum = spectra_[analysed_];
      plan_.analysis_.split(reader_.read(samples, n, plan_.framing_.start(analysed_)), spectrum,
                            spectrum + stride_, magnitudes_[analysed_], fft_scratch_);
    }
  }

  void median_along_time(Index first) {
    for (Index i = 0; i < kMedianRun + time_width_ - 1; ++i)
      neighbours_[i] =
          magnitudes_[fold_index(first + i - time_width_ / 2, n_frames_, PadMode::symmetric)];
    kernels_.median_across_rows(neighbours_, bins_, time_width_, along_time_, stride_,
                                median_scratch_);
  }

  void median_along_frequency(Index first, Index count, const Observer& observer) {
    const Index lanes = kernels_.lanes, below = frequency_width_ / 2;
    T* spectrum = tile_ + below * lanes;
    kernels_.rows_to_tile(magnitudes_[first], stride_, count, bins_, spectrum);
    if (observer) observer(spectrum, first, count);
    const auto mirror = [&](Index bin) {
      std::copy_n(spectrum + fold_index(bin, bins_, PadMode::symmetric) * lanes, lanes,
                  spectrum + bin * lanes);
    };
    for (Index i = 0; i < below; ++i) mirror(-1 - i), mirror(bins_ + i);
    kernels_.median_down_tile(tile_, bins_, frequency_width_, along_frequency_, stride_,
                              median_scratch_);
  }

  const Harmonic& plan_;
  const Kernels<T>& kernels_;
  Index n_frames_, bins_, stride_, time_width_, frequency_width_, ahead_;
  FrameReader<T> reader_;
  void* fft_scratch_;
  RowRing<T> magnitudes_, spectra_;
  const T** neighbours_;
  T *along_time_, *along_frequency_, *tile_, *median_scratch_, *masked_;
  Index analysed_ = 0;
};

template <class T>
Harmonic<T>::Harmonic(const KernelSet& set, const StftOptions& stft, const HarmonicOptions& options,
                      bool precise)
    : kernels_(kernels_for<T>(set)),
      framing_(Framing::of(stft)),
      options_(options),
      analysis_(set, stft, {false, precise}),
      synthesis_(padded_window(stft)) {
  if (!analysis_.native_fft()) own_inverse_.emplace(set, stft.n_fft);
  for (const Index width : {options.time_width, options.frequency_width})
    require_between("kernel_size", width, 1, kMaxMedianWidth);
  for (const double margin : {options.harmonic_margin, options.percussive_margin})
    require(margin >= 1 && margin <= 1e6, "margin=", margin, " is out of range; use 1 to 1e6");
  require(options.power > 0, "power=", options.power, " must be positive");
  // Without margins the two masks sum to one, so a bin that neither claims is split evenly.
  const bool split = options.harmonic_margin == 1 && options.percussive_margin == 1;
  mask_ = {options.power, options.harmonic_margin, split && options.power != kInf ? 0.5 : 0};
}

template <class T>
void Harmonic<T>::run(const T* samples, Index n, T* out, Workspace& workspace,
                      const Observer& observer) const {
  const Workspace::Scope scope(workspace);
  const Index n_frames = framing_.count(n);
  Run run(*this, n_frames, workspace);
  const RealFft<T>& inverse = own_inverse_ ? *own_inverse_ : *analysis_.native_fft();
  OverlapAdder<T> adder(kernels_, framing_, inverse, synthesis_, n_frames, out, n, workspace);
  for (Index first = 0; first < n_frames; first += kMedianRun) {
    run.separate(samples, n, first, adder, observer);
    workspace.progress(kMedianRun * framing_.length * options_.time_width);
  }
}

template class Harmonic<float>;
template class Harmonic<double>;

namespace {

template <class T>
class HarmonicPlan final : public Plan {
 public:
  HarmonicPlan(const KernelSet& set, const StftOptions& stft, const HarmonicOptions& options)
      : kernels_(kernels_for<T>(set)), harmonic_(set, stft, options, true) {}

  Index rows() const override { return 1; }
  Index columns(Index n_samples) const override { return n_samples; }
  Index bytes() const override { return harmonic_.bytes(); }

 private:
  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    require_valid_signal(kernels_, in);
    for (Index channel = 0; channel < in.channels; ++channel)
      harmonic_.run(in.channel<const T>(channel), in.columns, out.channel<T>(channel), workspace);
  }

  const Kernels<T>& kernels_;
  Harmonic<T> harmonic_;
};

}  // namespace

PlanPtr make_harmonic(const Target& target, const StftOptions& stft,
                      const HarmonicOptions& options) {
  return make_plan<HarmonicPlan>(target, stft, options);
}

}  // namespace pv
