#include "transforms/stft.h"

#include "base/error.h"
#include "tables/window.h"

namespace pv {

std::vector<double> padded_window(const StftOptions& options) {
  if (options.window.empty()) return cosine_window({0.5, 0.5}, options.n_fft, true);
  const Index length = length_of(options.window);
  require(length <= options.n_fft, "win_length=", length, " exceeds n_fft=", options.n_fft,
          "; shorten the window or raise n_fft");
  for (const double weight : options.window)
    if (!std::isfinite(weight)) refuse("window holds ", describe(weight), "; it must be finite");
  std::vector<double> window(options.n_fft);
  std::copy_n(options.window.begin(), length, window.begin() + (options.n_fft - length) / 2);
  return window;
}

template <class T>
void StftPlan<T>::compute(const Array& in, const Array& out, Workspace& workspace) const {
  const Framing& framing = stft_.framing();
  FrameReader<T> reader(kernels_, framing, workspace);
  void* scratch = stft_.take_scratch(workspace);
  T* loose_row = workspace.take<T>(2 * row_stride(rows()));
  for (Index channel = 0; channel < in.channels; ++channel) {
    T* row = out.channel<T>(channel, 2);
    const T* samples = in.channel<const T>(channel);
    for (Index i = 0; i < out.columns; ++i, row += 2 * rows()) {
      const T* frame = reader.read(samples, in.columns, framing.start(i));
      stft_.complex(frame, stft_.exact_rows() ? row : loose_row, scratch);
      if (!stft_.exact_rows()) std::copy_n(loose_row, 2 * rows(), row);
      require_valid_frames(kernels_, framing, samples, in.columns, i, 1);
      workspace.progress(framing.length);
    }
  }
}

template class StftPlan<float>;
template class StftPlan<double>;

PlanPtr make_stft(const Target& target, const StftOptions& options) {
  return make_plan<StftPlan>(target, options);
}

}  // namespace pv
