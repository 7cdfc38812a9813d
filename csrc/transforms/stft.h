// The short-time Fourier transform, one frame at a time.
#pragma once

#include <optional>

#include "plan.h"
#include "transforms/fft.h"
#include "transforms/framing.h"

namespace pv {

// The window of `options`, centred in n_fft values.
std::vector<double> padded_window(const StftOptions& options);

template <class T>
struct WindowedFft {
  WindowedFft(const KernelSet& set, const std::vector<double>& weights)
      : fft(set, length_of(weights)), window(fft.arrange_window(weights)) {}
  Index bytes() const { return fft.bytes() + bytes_of(window); }

  RealFft<T> fft;
  AlignedVector<T> window;
};

struct SpectrumKind {
  bool squared = true;
  // Computed in float64, for what is read from bins far below the loudest, where float32 leaves
  // only rounding noise.
  bool precise = false;
};

template <class T>
class Stft {
 public:
  Stft(const KernelSet& set, const StftOptions& options, SpectrumKind kind)
      : set_(set), kind_(kind), framing_(Framing::of(options)), bins_(options.n_fft / 2 + 1) {
    if (std::is_same_v<T, float> && kind.precise) widened_.emplace(set, padded_window(options));
    else native_.emplace(set, padded_window(options));
  }

  const Framing& framing() const { return framing_; }
  bool squared() const { return kind_.squared; }
  Index bins() const { return bins_; }
  Index bytes() const { return native_ ? native_->bytes() : widened_->bytes(); }
  // Whether `complex` writes nothing past its row.
  bool exact_rows() const {
    return native_ ? native_->fft.view().packed : widened_->fft.view().packed;
  }

  void* take_scratch(Workspace& workspace) const {
    if (native_) return native_->fft.take_scratch(workspace);
    return widened_->fft.take_scratch(workspace);
  }

  // The plan in the samples' own precision, unless the kind is precise.
  const RealFft<T>* native_fft() const { return native_ ? &native_->fft : nullptr; }

  // Powers or magnitudes. This row and those of `split` need slack.
  void real(const T* frame, T* row, void* scratch) const {
    dispatch([&](const auto& k) { return squared() ? k.power : k.magnitude; }, frame, row, scratch);
  }

  void split(const T* frame, T* re, T* im, T* magnitudes, void* scratch) const {
    T* const rows[] = {re, im, magnitudes};
    dispatch([](const auto& k) { return k.split; }, frame, rows, scratch);
  }

  void complex(const T* frame, T* row, void* scratch) const {
    dispatch([](const auto& k) { return k.complex; }, frame, row, scratch);
  }

 private:
  template <class Pick, class Out>
  void dispatch(Pick pick, const T* frame, Out out, void* scratch) const {
    if constexpr (std::is_same_v<T, float>) {
      if (widened_) {
        return pick(set_.precise)(widened_->fft.view(), frame, widened_->window.data(), out,
                                  static_cast<double*>(scratch));
      }
    }
    pick(kernels_for<T>(set_).spectrum)(native_->fft.view(), frame, native_->window.data(), out,
                                        static_cast<T*>(scratch));
  }

  const KernelSet& set_;
  SpectrumKind kind_;
  Framing framing_;
  Index bins_;
  std::optional<WindowedFft<T>> native_;
  std::optional<WindowedFft<double>> widened_;
};

template <class T>
class StftPlan final : public Plan {
 public:
  StftPlan(const KernelSet& set, const StftOptions& options)
      : kernels_(kernels_for<T>(set)), stft_(set, options, {false, true}) {}

  Index rows() const override { return stft_.bins(); }
  Index columns(Index n_samples) const override { return stft_.framing().count(n_samples); }
  Index bytes() const override { return stft_.bytes(); }
  const Stft<T>& stft() const { return stft_; }

 private:
  void compute(const Array& in, const Array& out, Workspace& workspace) const override;

  const Kernels<T>& kernels_;
  Stft<T> stft_;
};

}  // namespace pv
