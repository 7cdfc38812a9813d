#include "transforms/strided_spectra.h"

#include <complex>

#include "elementwise.h"
#include "transforms/istft.h"

namespace pv {
namespace {

// Frames that move together, so that a row of the caller's gets whole cache lines.
constexpr Index kBlock = 16;

// Calls move(the caller's value, the block's) for frames [first, first + count).
template <class T, class Move>
void for_each_value(const StridedSpectra& spectra, Index first, Index count, T* block,
                    const Move& move) {
  const auto rows = reinterpret_cast<std::complex<T>*>(block);
  const Index stride = row_stride(spectra.n_bins);
  const auto visit = [&](auto* values) {
    values += first * spectra.frame_step;
    if (spectra.bin_step == 1) {
      for (Index i = 0; i < count; ++i)
        for (Index bin = 0; bin < spectra.n_bins; ++bin)
          move(values[i * spectra.frame_step + bin], rows[i * stride + bin]);
      return;
    }
    for (Index bin = 0; bin < spectra.n_bins; ++bin)
      for (Index i = 0; i < count; ++i)
        move(values[i * spectra.frame_step + bin * spectra.bin_step], rows[i * stride + bin]);
  };
  if (spectra.float64) visit(static_cast<std::complex<double>*>(spectra.data));
  else visit(static_cast<std::complex<float>*>(spectra.data));
}

template <class T>
void analyse(const Kernels<T>& kernels, const Plan& plan, const Array& signal,
             const StridedSpectra& out, Workspace& workspace) {
  const Stft<T>& stft = dynamic_cast<const StftPlan<T>&>(plan).stft();
  const Framing& framing = stft.framing();
  require(out.n_bins == stft.bins() && out.n_frames == framing.count(signal.columns),
          "out has the wrong shape");
  require_valid_signal(kernels, signal);
  FrameReader<T> reader(kernels, framing, workspace);
  void* scratch = stft.take_scratch(workspace);
  const Index stride = 2 * row_stride(out.n_bins);
  T* block = workspace.take<T>(kBlock * stride);
  for (Index first = 0; first < out.n_frames; first += kBlock) {
    const Index count = std::min(kBlock, out.n_frames - first);
    for (Index i = 0; i < count; ++i) {
      const T* frame =
          reader.read(signal.channel<const T>(0), signal.columns, framing.start(first + i));
      stft.complex(frame, block + i * stride, scratch);
    }
    for_each_value(out, first, count, block, [](auto& theirs, auto& ours) { theirs = ours; });
    workspace.progress(count * framing.length);
  }
}

template <class T>
void synthesise(const Kernels<T>& kernels, const Plan& plan, const StridedSpectra& spectra,
                const Array& out, Workspace& workspace) {
  const auto& istft = dynamic_cast<const IstftPlan<T>&>(plan);
  const Index bins = spectra.n_bins, stride = 2 * row_stride(bins);
  require(bins == istft.input_rows() && spectra.n_frames > 0, "the spectra have the wrong shape");
  OverlapAdder<T> adder = istft.adder(spectra.n_frames, out.channel<T>(0), out.columns, workspace);
  T *block = workspace.take<T>(kBlock * stride), *re = workspace.take<T>(stride);
  T* im = re + stride / 2;
  for (Index first = 0; first < spectra.n_frames; first += kBlock) {
    const Index count = std::min(kBlock, spectra.n_frames - first);
    for_each_value(spectra, first, count, block, [](auto& theirs, auto& ours) { ours = theirs; });
    for (Index i = 0; i < count; ++i) {
      require_finite_values(kernels, block + i * stride, 2 * bins);
      kernels.deinterleave(block + i * stride, bins, re, im);
      adder.add(re, im);
    }
    workspace.progress(count * stride);
  }
}

}  // namespace

void stft_into(const Target& target, const Plan& stft, const Array& signal,
               const StridedSpectra& out, Workspace& workspace) {
  const Workspace::Scope scope(workspace);
  with_kernels(target,
               [&](const auto& kernels, auto) { analyse(kernels, stft, signal, out, workspace); });
}

void istft_into(const Target& target, const Plan& istft, const StridedSpectra& spectra,
                const Array& out, Workspace& workspace) {
  const Workspace::Scope scope(workspace);
  with_kernels(target, [&](const auto& kernels, auto) {
    synthesise(kernels, istft, spectra, out, workspace);
  });
}

}  // namespace pv
