#include "transforms/medians.h"

#include "base/dispatch.h"
#include "plan.h"

namespace pv {

Masks::Masks(const SeparationOptions& options) {
  for (const Index width : {options.time_width, options.frequency_width})
    require_between("kernel_size", width, 1, 1023);
  for (const double margin : {options.harmonic_margin, options.percussive_margin})
    require_within("margin", margin, 1, 1e6);
  require(options.power > 0, "power=", options.power, " must be positive");
  // Without margins the two masks sum to one, so a bin that neither claims is split evenly.
  const bool split = options.harmonic_margin == 1 && options.percussive_margin == 1;
  const double undecided = split && options.power != kInf ? 0.5 : 0;
  if (options.harmonic)
    parts_.push_back({false, {options.power, options.harmonic_margin, undecided}});
  if (options.percussive)
    parts_.push_back({true, {options.power, options.percussive_margin, undecided}});
}

namespace {

template <class T>
class MaskPlan final : public Plan {
 public:
  MaskPlan(const KernelSet& set, Index bins, const SeparationOptions& options)
      : kernels_(kernels_for<T>(set)), bins_(bins), options_(options), masks_(options) {}

  Index input_rows() const override { return bins_; }
  Index rows() const override { return masks_.count() * bins_; }
  Index columns(Index n_frames) const override { return n_frames; }
  Index bytes() const override { return sizeof *this; }

 private:
  void compute(const Array& in, const Array& out, Workspace& workspace) const override {
    require_finite_values(kernels_, in.channel<const T>(0), in.size());
    const Index stride = row_stride(bins_);
    T *ones = workspace.take<T>(stride), *mask = workspace.take<T>(stride);
    std::fill_n(ones, stride, T{1});
    Medians<T> medians(kernels_, options_, bins_, in.columns, workspace);
    for (Index channel = 0; channel < in.channels; ++channel) {
      medians.run(
          [&](Index frame, T* row) {
            std::copy_n(in.channel<const T>(channel) + frame * bins_, bins_, row);
          },
          [](T*, Index, Index) {},
          [&](Index frame, const T* along_time, const T* along_frequency) {
            for (Index part = 0; part < masks_.count(); ++part) {
              masks_.apply(kernels_, part, along_time, along_frequency, ones, ones, bins_, mask,
                           mask);
              std::copy_n(mask, bins_, out.channel<T>(channel) + frame * rows() + part * bins_);
            }
          });
    }
  }

  const Kernels<T>& kernels_;
  Index bins_;
  SeparationOptions options_;
  Masks masks_;
};

}  // namespace

PlanPtr make_masks(const Target& target, Index n_bins, const SeparationOptions& options) {
  return make_plan<MaskPlan>(target, n_bins, options);
}

}  // namespace pv
