#include "transforms/yin.h"

namespace pv {
namespace {

LagRange lags_for(Index frame_length, const YinOptions& options) {
  require_rate(options.sr);
  require_positive("fmin", options.fmin);
  require(options.fmin < options.fmax, "fmin=", options.fmin,
          " Hz must be below fmax=", options.fmax, " Hz");
  require(options.fmax <= options.sr / 2, "fmax=", options.fmax, " Hz exceeds Nyquist (",
          options.sr / 2, " Hz); lower fmax or resample");
  const double period = options.sr / options.fmin;
  require(period < frame_length - 1, "frame_length=", frame_length,
          " is too short for fmin=", options.fmin, " Hz; use at least ", std::floor(period) + 2,
          " samples or raise fmin");
  const Index shortest = std::lrint(std::floor(options.sr / options.fmax));
  return {shortest, std::max<Index>(std::lrint(std::ceil(period)), shortest + 1)};
}

}  // namespace

template <class T>
YinDifferences<T>::YinDifferences(const KernelSet& set, const StftOptions& frames,
                                  const YinOptions& options)
    : kernels_(kernels_for<T>(set)),
      framing_(Framing::of(frames)),
      range_(lags_for(framing_.length, options)),
      correlator_(set, framing_.length + range_.longest) {
  if (options.sr / options.fmin < framing_.length / 2) return;
  warning_ = "frame_length=" + to_text(framing_.length) +
             " holds less than two periods of fmin=" + to_text(options.fmin) +
             " Hz, so low pitches may be wrong; use at least " + to_text(2 * range_.longest + 2) +
             " samples or raise fmin";
}

template <class T>
void YinDifferences<T>::for_each_tile(const T* samples, Index n, Workspace& workspace,
                                      const Visit& visit) const {
  const Workspace::Scope scope(workspace);
  const Index lanes = kernels_.lanes, n_frames = framing_.count(n), n_lags = range_.longest + 1;
  const Index stride = row_stride(n_lags + 1), size = stride * lanes;
  T *lag_rows = workspace.take_zeros<T>(size), *head_rows = workspace.take_zeros<T>(size);
  T *lags = workspace.take<T>(size), *heads = workspace.take<T>(size);
  FrameReader<T> reader(kernels_, framing_, workspace);
  const auto scratch = correlator_.take_scratch(workspace);
  for (Index first = 0; first < n_frames; first += lanes) {
    const Index count = std::min(lanes, n_frames - first);
    for (Index lane = 0; lane < count; ++lane) {
      const T* frame = reader.read(samples, n, framing_.start(first + lane));
      const T* sums = correlator_.run(frame, framing_.length, scratch);
      std::copy_n(sums, n_lags, lag_rows + lane * stride);
      std::copy_n(frame, range_.longest, head_rows + lane * stride);
    }
    require_valid_frames(kernels_, framing_, samples, n, first, count);
    kernels_.rows_to_tile(lag_rows, stride, count, round_up(n_lags, lanes), lags);
    kernels_.rows_to_tile(head_rows, stride, count, round_up(n_lags, lanes), heads);
    kernels_.signal->normalize_differences(lags, heads, range_);
    visit(lags, first, count);
    workspace.progress(count * framing_.length);
  }
}

template class YinDifferences<float>;
template class YinDifferences<double>;

namespace {

template <class T>
class YinPlan final : public Plan {
 public:
  YinPlan(const KernelSet& set, const StftOptions& frames, const YinOptions& options)
      : kernels_(kernels_for<T>(set)), options_(options), differences_(set, frames, options) {
    require_finite("trough_threshold", options.trough_threshold);
  }

  Index rows() const override { return 1; }
  Index columns(Index n_samples) const override { return differences_.framing().count(n_samples); }
  Index bytes() const override { return differences_.bytes(); }
  std::string warning() const override { return differences_.warning(); }

 private:
  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    const T threshold = static_cast<T>(options_.trough_threshold);
    for (Index channel = 0; channel < in.channels; ++channel) {
      T* hz = out.channel<T>(channel);
      const auto read_pitches = [&](const T* tile, Index first, Index count) {
        T periods[kMostLanes];
        kernels_.signal->first_periods(tile, differences_.range(), threshold, periods);
        for (Index lane = 0; lane < count; ++lane)
          hz[first + lane] = static_cast<T>(options_.sr / periods[lane]);
      };
      differences_.for_each_tile(in.channel<const T>(channel), in.columns, workspace, read_pitches);
    }
  }

  const Kernels<T>& kernels_;
  YinOptions options_;
  YinDifferences<T> differences_;
};

}  // namespace

PlanPtr make_yin(const Target& target, const StftOptions& frames, const YinOptions& options) {
  return make_plan<YinPlan>(target, frames, options);
}

}  // namespace pv
