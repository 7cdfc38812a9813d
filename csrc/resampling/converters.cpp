#include "resampling/converters.h"

#include "transforms/stft.h"

namespace pv {
namespace {

// Block b makes `out_hop` outputs from the inputs that start at b * in_hop - lead.
struct Blocks {
  Index in_hop, out_hop, lead;
};

template <class T>
class BlockConverter : public Converter<T> {
 public:
  // It computes up to `together` blocks at once.
  BlockConverter(const typename Converter<T>::Shape& shape, const Blocks& blocks, Index together)
      : Converter<T>(shape), blocks_(blocks), together_(together) {}

  Index first_input(Index output) const final {
    return output / blocks_.out_hop * blocks_.in_hop - blocks_.lead;
  }

  T* take_scratch(Workspace& workspace) const final {
    T* scratch = workspace.take<T>(spare_size() + work_size());
    std::fill_n(scratch + spare_size(), zeroed_size(), T{});
    return scratch;
  }

  // Blocks that are wanted only in part go through spare ones at the start of the scratch.
  void run(const T* in, Index first, Index end, T* out, T* scratch) const final {
    while (first < end) {
      const Index skipped = first % blocks_.out_hop;
      const Index n = std::min(together_ * blocks_.out_hop - skipped, end - first);
      const Index n_blocks = divide_up(skipped + n, blocks_.out_hop);
      const bool whole = n == n_blocks * blocks_.out_hop;
      run_blocks(in, n_blocks, whole ? out : scratch, scratch + spare_size());
      if (!whole) std::copy_n(scratch + skipped, n, out);
      in += n_blocks * blocks_.in_hop;
      out += n;
      first += n;
    }
  }

 protected:
  const Blocks blocks_;

 private:
  Index spare_size() const { return round_up(together_ * blocks_.out_hop, kMostLanes); }
  virtual Index work_size() const = 0;
  virtual Index zeroed_size() const { return 0; }
  virtual void run_blocks(const T* in, Index n_blocks, T* out, T* work) const = 0;

  Index together_;
};

// Overlap-save, with an inverse FFT that is as much shorter or longer as the rate changes.
template <class T>
class FftConverter final : public BlockConverter<T> {
 public:
  struct Layout {
    Index size;
    Blocks blocks;
    Index latency() const { return size - blocks.lead; }
  };

  // Sizes are 4, 5 or 6 times a power of two, whatever the processor, so the latency is too.
  static Layout layout_for(const SharpStep& step, double most_latency) {
    const Index reach = divide_up(static_cast<Index>(step.filter.half_width()), step.up);
    const Index lead = round_up(reach, 2 * step.down);
    Layout best{};
    for (Index power = 16;; power *= 2) {
      for (const Index factor : {4, 5, 6}) {
        const Index size = factor * power * step.down;
        const Index n_periods = (size - lead - reach) / step.down;
        const Layout layout{size, {n_periods * step.down, n_periods * step.up, lead}};
        if (best.size && (layout.latency() > most_latency || size > 22 * reach)) return best;
        if (2 * layout.blocks.in_hop >= reach) best = layout;
      }
    }
  }

  FftConverter(const KernelSet& set, const SharpStep& step, double gain, const Layout& layout)
      : BlockConverter<T>({1.0 * step.down / step.up, 1.0 * layout.latency(), layout.size, kSlack,
                           layout.blocks.out_hop, layout.blocks.out_hop},
                          layout.blocks, 1),
        kernels_(kernels_for<T>(set)),
        size_(layout.size),
        forward_(set, std::vector<double>(size_, 1)),
        inverse_(set, size_ / step.down * step.up),
        plane_size_(kSlack + row_stride(std::max(size_, inverse_.view().size) / 2 + 1)),
        gains_(row_stride(size_ / 2 + 1)) {
    Workspace workspace;
    const Fft<double> fft(set, size_ * step.up);
    double *re = fft.take_scratch(workspace), *im = re + fft.view().plane_size;
    re[0] = step.filter(0);
    for (Index t = 1; t < step.filter.half_width(); ++t)
      re[t] = re[fft.view().size - t] = step.filter(t);
    fft.run(re, im, re, im, re);
    for (Index k = 0; k <= size_ / 2; ++k) gains_[k] = static_cast<T>(re[k] * gain / size_);
    view_ = {forward_.fft.view(),
             inverse_.view(),
             forward_.window.data(),
             gains_.data(),
             layout.blocks.lead / step.down * step.up,
             layout.blocks.out_hop};
  }

  Index ready(Index n) const override {
    const Index spare = n + this->blocks_.lead - size_;
    return spare < 0 ? 0 : (1 + spare / this->blocks_.in_hop) * this->blocks_.out_hop;
  }
  Index bytes() const override { return forward_.bytes() + inverse_.bytes() + bytes_of(gains_); }

 private:
  Index work_size() const override {
    return 2 * plane_size_ + std::max(forward_.fft.scratch_size(), inverse_.scratch_size());
  }

  Index zeroed_size() const override { return work_size(); }

  void run_blocks(const T* in, Index, T* out, T* work) const override {
    T *re = work + kSlack, *im = re + plane_size_;
    kernels_.filter_block(view_, in, out, re, im, Fft<T>::scratch_in(work + 2 * plane_size_));
  }

  const Kernels<T>& kernels_;
  Index size_;
  WindowedFft<T> forward_;
  RealFft<T> inverse_;
  Index plane_size_;
  AlignedVector<T> gains_;
  BlockFilterView<T> view_;
};

// For a ratio of small whole numbers, whose phases repeat: a filterbank on tiles in which each lane
// is a period. Inputs that have not yet arrived have no weight in the outputs that are ready, so a
// period may be run before it is complete.
template <class T>
class PeriodicConverter final : public BlockConverter<T> {
 public:
  // A short period is repeated, since each one also transposes the inputs around it.
  static Blocks period_of(const TapStep& step) {
    const Ratio ratio = lowest_terms(step.in_rate, step.out_rate);
    const Index repeats = ratio.up ? divide_up(256, std::max(ratio.up, ratio.down)) : 0;
    return {repeats * ratio.down, repeats * ratio.up, step.reach - 1};
  }

  PeriodicConverter(const Kernels<T>& kernels, const TapStep& step, double gain,
                    const Blocks& period)
      : BlockConverter<T>(
            {step.in_rate / step.out_rate, step.reach + 1.0, period.in_hop + 2 * step.reach,
             period.in_hop + kSlack, 1, kernels.lanes * period.out_hop},
            period, kernels.lanes),
        kernels_(kernels),
        n_inputs_(round_up(period.in_hop + 2 * step.reach, kernels.lanes)) {
    const auto input_before = [&](Index output) { return output * period.in_hop / period.out_hop; };
    for (Index first = 0; first < period.out_hop; first += kWideGroup) {
      const Index end = std::min(first + kWideGroup, period.out_hop), offset = length_of(weights_);
      const Band band{static_cast<std::int32_t>(input_before(first)),
                      static_cast<std::int32_t>(input_before(end - 1) + 2 * step.reach)};
      bands_.push_back(band);
      weights_.resize(offset + (band.end - band.begin) * kWideGroup);
      for (Index output = first; output < end; ++output) {
        const double phase = 1.0 * (output * period.in_hop % period.out_hop) / period.out_hop;
        T* column = &weights_[offset + (input_before(output) - band.begin) * kWideGroup];
        for (Index tap = 0; tap < 2 * step.reach; ++tap)
          column[tap * kWideGroup + output - first] =
              static_cast<T>(gain * step.weight(phase, tap - period.lead));
      }
    }
  }

  Index ready(Index n) const override {
    const Blocks& period = this->blocks_;
    const Index settled = std::max<Index>(0, n - period.lead - 1);
    return settled / period.in_hop * period.out_hop +
           divide_up(settled % period.in_hop * period.out_hop, period.in_hop);
  }
  Index bytes() const override { return bytes_of(weights_, bands_); }

 private:
  Index work_size() const override {
    return (n_inputs_ + length_of(bands_) * kWideGroup) * kernels_.lanes;
  }

  void run_blocks(const T* in, Index n_blocks, T* out, T* work) const override {
    const Blocks& period = this->blocks_;
    T* outputs = work + n_inputs_ * kernels_.lanes;
    kernels_.rows_to_tile(in, period.in_hop, n_blocks, n_inputs_, work);
    kernels_.apply_filterbank({kWideGroup, length_of(bands_), bands_.data(), weights_.data()}, work,
                              outputs);
    kernels_.tile_to_rows(outputs, period.out_hop, n_blocks, out, period.out_hop);
  }

  const Kernels<T>& kernels_;
  Index n_inputs_;
  std::vector<Band> bands_;
  AlignedVector<T> weights_;
};

// For any other ratio: each tap's weight is a cubic in the phase, interval by interval.
template <class T>
class CubicConverter final : public Converter<T> {
 public:
  CubicConverter(const KernelSet& set, const TapStep& step, double gain)
      : Converter<T>({step.in_rate / step.out_rate, step.reach + 2.0,
                      2 * step.reach + 2 + std::lrint(step.in_rate / step.out_rate), kSlack, 1, 1}),
        kernels_(kernels_for<T>(set)),
        reach_(step.reach) {
    // A filter that lowers the rate far changes slowly with the phase.
    const int interval_bits = std::clamp(8 - std::ilogb(this->shape.step), 0, 6);
    const Index lanes = kernels_.lanes, n_intervals = Index{1} << interval_bits;
    const Index n_taps = round_up(2 * reach_, lanes);
    terms_.resize(n_intervals * 4 * n_taps);
    for (Index interval = 0; interval < n_intervals; ++interval) {
      for (Index tap = 0; tap < 2 * reach_; ++tap) {
        double y[4];
        for (int i = 0; i < 4; ++i)
          y[i] = gain * step.weight((interval + i / 3.0) / n_intervals, tap + 1 - reach_);
        // The cubic through those at 0, 1/3, 2/3 and 1, from its highest power down.
        const double cubic[] = {4.5 * (y[3] - y[0]) + 13.5 * (y[1] - y[2]),
                                9 * y[0] - 22.5 * y[1] + 18 * y[2] - 4.5 * y[3],
                                -5.5 * y[0] + 9 * y[1] - 4.5 * y[2] + y[3], y[0]};
        T* group = &terms_[4 * (interval * n_taps + tap / lanes * lanes)];
        for (int k = 0; k < 4; ++k) group[k * lanes + tap % lanes] = static_cast<T>(cubic[k]);
      }
    }
    view_ = {this->shape.step, n_taps, n_intervals, interval_bits, terms_.data()};
  }

  // One input is kept in hand, against the rounding of this division.
  Index ready(Index n) const override {
    return std::max<Index>(0, std::llrint(std::ceil((n - reach_ - 1) / this->shape.step)));
  }
  Index first_input(Index output) const override { return input_before(output) + 1 - reach_; }
  void run(const T* in, Index first, Index end, T* out, T*) const override {
    kernels_.filter_anywhere(view_, in, input_before(first), first, end - first, out);
  }
  Index bytes() const override { return bytes_of(terms_); }

 private:
  Index input_before(Index output) const { return static_cast<Index>(output * this->shape.step); }

  const Kernels<T>& kernels_;
  Index reach_;
  AlignedVector<T> terms_;
  CubicTapsView<T> view_;
};

}  // namespace

template <class T>
ConverterPtr<T> make_converter(const KernelSet& set, const SharpStep& step, double gain,
                               double most_latency) {
  const auto layout = FftConverter<T>::layout_for(step, most_latency);
  return std::make_unique<FftConverter<T>>(set, step, gain, layout);
}

template <class T>
ConverterPtr<T> make_converter(const KernelSet& set, const TapStep& step, double gain) {
  constexpr Index kLongestPeriod = 2048, kMostWeights = 1 << 18;
  const Blocks period = PeriodicConverter<T>::period_of(step);
  if (period.out_hop == 0 || std::max(period.in_hop, period.out_hop) > kLongestPeriod ||
      period.out_hop * 2 * step.reach > kMostWeights)
    return std::make_unique<CubicConverter<T>>(set, step, gain);
  return std::make_unique<PeriodicConverter<T>>(kernels_for<T>(set), step, gain, period);
}

template ConverterPtr<float> make_converter(const KernelSet&, const SharpStep&, double, double);
template ConverterPtr<double> make_converter(const KernelSet&, const SharpStep&, double, double);
template ConverterPtr<float> make_converter(const KernelSet&, const TapStep&, double);
template ConverterPtr<double> make_converter(const KernelSet&, const TapStep&, double);

}  // namespace pv
