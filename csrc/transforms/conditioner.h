// Kaldi's steps between cutting a frame and windowing it.
#pragma once

#include <random>

#include "base/aligned.h"
#include "options.h"

namespace pv {

template <class T>
class Conditioner {
 public:
  Conditioner(const Kernels<T>& kernels, const StftOptions& options)
      : kernels_(kernels),
        options_(*options.conditioning),
        length_(options.placement->length),
        n_fft_(options.n_fft),
        window_(options.window.begin(), options.window.end()) {
    if (options_.dither == 0) return;
    std::mt19937 generator;
    std::normal_distribution<double> gaussian(0, options_.dither);
    noise_.resize(kNoiseStarts + length_);
    for (T& value : noise_) value = static_cast<T>(gaussian(generator));
  }

  bool has_energy() const { return options_.energy != Conditioning::Energy::none; }
  Index bytes() const { return bytes_of(window_, noise_); }
  Index scratch_size() const { return 3 * row_stride(n_fft_); }

  // The frame with zeros up to the FFT's size, in `scratch`, which starts as zeros.
  const T* apply(const T* frame, Index frame_number, T* scratch, T& energy) const {
    T *noisy = scratch + row_stride(n_fft_), *measured = noisy + row_stride(n_fft_);
    if (!noise_.empty()) {
      // The noise depends on the frame's number alone, so that a stream gets the same.
      const std::uint64_t start = frame_number * 0x9e3779b97f4a7c15u >> (64 - kNoiseBits);
      kernels_.add(frame, &noise_[start], length_, noisy);
      frame = noisy;
    }
    kernels_.condition_frame(frame, length_, options_.remove_mean, static_cast<T>(options_.preemphasis), scratch);
    if (!has_energy()) return scratch;

    const bool raw = options_.energy == Conditioning::Energy::raw;
    if (raw) kernels_.condition_frame(frame, length_, options_.remove_mean, 0, measured);
    else kernels_.multiply(scratch, window_.data(), length_, measured);
    const double sum = kernels_.sum_of_squares(measured, length_) * (raw ? options_.energy_gain : 1);
    const double floored = std::max(sum, options_.energy_floor);
    energy = static_cast<T>(options_.log_energy ? std::log(floored) : floored);
    return scratch;
  }

 private:
  static constexpr int kNoiseBits = 17;
  static constexpr Index kNoiseStarts = Index{1} << kNoiseBits;

  const Kernels<T>& kernels_;
  Conditioning options_;
  Index length_, n_fft_;
  AlignedVector<T> window_, noise_;
};

}  // namespace pv
