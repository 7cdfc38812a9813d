#include "transforms/cqt.h"

#include "plan.h"

namespace pv {
namespace {

// Each halving is amplified so that every octave can use the same filters.
double halving_gain(const CqtOptions& options) { return options.scale ? std::sqrt(2.0) : 2; }

}  // namespace

template <class T>
Cqt<T>::Cqt(const KernelSet& set, double sr, const CqtOptions& options, const std::string& res_type)
    : set_(set),
      kernels_(kernels_for<T>(set)),
      sr_(sr),
      options_(options),
      pad_mode_(parse_pad_mode(options.pad_mode)),
      nominal_(set, sr, options, is_set(options.tuning) ? options.tuning : 0, nullptr),
      tuned_(nominal_.filter_bytes + nominal_.fft_bytes) {
  const auto add_divider = [&](Index halvings) {
    if (halvings < 1 || res_type == "given") return;
    const double gain = std::pow(halving_gain(options), halvings);
    dividers_.try_emplace(halvings, set,
                          ResamplerOptions{std::exp2(halvings), 1, res_type, gain, kInf});
  };
  add_divider(1);
  // An estimated tuning may change the first division by one halving.
  const Index first = nominal_.octaves.front().halvings, doubt = !is_set(options.tuning);
  for (Index halvings = first - doubt; halvings <= first + doubt; ++halvings) add_divider(halvings);
  if (is_set(options.tuning)) return;
  TuningOptions tuning;
  tuning.bins_per_octave = options.bins_per_octave;
  estimator_.emplace(set, SpectrumOptions{sr, {}, 0}, tuning);
}

template <class T>
Index Cqt<T>::input_rows() const {
  const auto& octaves = nominal_.octaves;
  return dividers_.empty() ? 1 + octaves.back().halvings - octaves.front().halvings : 1;
}

template <class T>
Index Cqt<T>::frames(Index n_samples) const {
  const Index factor = Index{1} << nominal_.octaves.front().halvings;
  return 1 + round_up(n_samples, factor) / options_.hop_length;
}

template <class T>
Index Cqt<T>::bytes() const {
  Index total = nominal_.filter_bytes + nominal_.fft_bytes;
  for (const auto& [halvings, divider] : dividers_) total += divider.bytes();
  return total + (estimator_ ? estimator_->bytes() + tuned_.reserved_bytes() : 0);
}

template <class T>
const CqtTable<T>& Cqt<T>::table_for(const Array& signal, std::unique_ptr<CqtTable<T>>& spare,
                                     Workspace& workspace) const {
  if (!estimator_) {
    require_valid_signal(kernels_, signal);
    return nominal_;
  }
  return table_at(estimator_->estimate(signal, workspace), spare);
}

template <class T>
const CqtTable<T>& Cqt<T>::table_at(Tuning tuning, std::unique_ptr<CqtTable<T>>& spare) const {
  if (!estimator_) return nominal_;
  return tuned_.get(tuning, spare, [&](double value) {
    return CqtTable<T>(set_, sr_, options_, value, &nominal_);
  });
}

template <class T>
void Cqt<T>::run(const CqtTable<T>& table, const T* samples, Index n, Workspace& workspace,
                 const Consumer& consume) const {
  const Workspace::Scope scope(workspace);
  T* buffer = workspace.take<T>(divide_up(n, 2));
  const T* signal = samples;
  Index length = n, halvings = 0;
  for (const Octave<T>& octave : table.octaves) {
    const Index lowered = divide_up(n, Index{1} << octave.halvings);
    if (dividers_.empty()) {
      signal = samples + (octave.halvings - table.octaves.front().halvings) * n;
    } else if (octave.halvings > halvings) {
      dividers_.at(octave.halvings - halvings)
          .run(signal, length, buffer, lowered, Validity::checked, workspace);
      signal = buffer;
    }
    length = lowered;
    halvings = octave.halvings;
    run_octave(octave, signal, length, frames(n), workspace, consume);
  }
}

template <class T>
void Cqt<T>::run_octave(const Octave<T>& octave, const T* samples, Index n, Index n_frames,
                        Workspace& workspace, const Consumer& consume) const {
  const Workspace::Scope scope(workspace);
  const OctaveFilters<T>& filters = *octave.filters;
  const RealFft<T>& fft = octave.fft->fft;
  const Index size = filters.n_fft;
  const Framing framing{size, options_.hop_length >> octave.halvings, size / 2, size / 2,
                        pad_mode_};

  const Index lanes = kernels_.lanes, n_filters = length_of(filters.bands);
  const Index n_bins = filters.support.end - filters.support.begin, stride = row_stride(n_bins);
  FrameReader<T> reader(kernels_, framing, workspace);
  T* scratch = fft.take_scratch(workspace);
  T* rows = workspace.take<T>(2 * stride * lanes);
  // Whole vectors of bins, since the transposition is slower on a remainder.
  const Index tile_rows = round_up(n_bins, lanes);
  T *re = workspace.take<T>(tile_rows * lanes), *im = workspace.take<T>(tile_rows * lanes);
  T *out_re = workspace.take<T>(n_filters * lanes), *out_im = workspace.take<T>(n_filters * lanes);

  for (Index first = 0; first < n_frames; first += lanes) {
    const Index count = std::min(lanes, n_frames - first);
    for (Index i = 0; i < count; ++i) {
      const T* frame = reader.read(samples, n, framing.start(first + i));
      T* row = rows + 2 * i * stride;
      kernels_.spectrum_band(fft.view(), frame, octave.fft->window.data(), filters.support, row,
                             row + stride, scratch);
    }
    kernels_.rows_to_tile(rows, 2 * stride, count, tile_rows, re);
    kernels_.rows_to_tile(rows + stride, 2 * stride, count, tile_rows, im);
    kernels_.apply_complex_filters(filters.bands.data(), n_filters, filters.weights.data(), re, im,
                                   out_re, out_im);
    consume({out_re, out_im, octave.first_bin, n_filters, first, count});
    workspace.progress(count * size);
  }
}

template class Cqt<float>;
template class Cqt<double>;

namespace {

template <class T>
class CqtPlan final : public Plan {
 public:
  CqtPlan(const KernelSet& set, double sr, const CqtOptions& options, const std::string& res_type)
      : kernels_(kernels_for<T>(set)), cqt_(set, sr, options, res_type), n_bins_(options.n_bins) {}

  Index input_rows() const override { return cqt_.input_rows(); }
  Index rows() const override { return n_bins_; }
  Index columns(Index n_samples) const override { return cqt_.frames(n_samples); }
  Index bytes() const override { return cqt_.bytes(); }

 private:
  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    std::unique_ptr<CqtTable<T>> spare;
    const CqtTable<T>& table = cqt_.table_for(in, spare, workspace);
    for (Index channel = 0; channel < in.channels; ++channel) {
      cqt_.run(table, in.channel<const T>(channel), in.columns, workspace,
               [&](const CqtBlock<T>& block) {
                 T* corner = out.channel<T>(channel, 2) +
                             2 * (block.first_bin * out.columns + block.first_frame);
                 kernels_.store_complex_tile(block.re, block.im, block.n_bins, block.n_frames,
                                             corner, out.columns);
               });
    }
  }

  const Kernels<T>& kernels_;
  Cqt<T> cqt_;
  Index n_bins_;
};

}  // namespace

PlanPtr make_cqt(const Target& target, double sr, const CqtOptions& options,
                 const std::string& res_type) {
  return make_plan<CqtPlan>(target, sr, options, res_type);
}

}  // namespace pv
