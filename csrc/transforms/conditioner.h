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
    noise_.resize(kNoiseStarts + length_ + kSlack);
    for (T& value : noise_) value = static_cast<T>(gaussian(generator));
  }

  bool has_energy() const { return options_.energy != Conditioning::Energy::none; }
  Index bytes() const { return bytes_of(window_, noise_); }
  Index scratch_size() const { return 3 * row_stride(n_fft_); }

  // What `apply` is to take off the frame.
  T offset(const T* frame, Index frame_number) const {
    if (!options_.remove_mean) return 0;
    const T added = noise_.empty() ? 0 : kernels_.sum(noise_for(frame_number), length_);
    return (kernels_.sum(frame, length_) + added) / length_;
  }

  // Leaves the frame, with zeros up to the FFT's size, at the start of `scratch`, which starts as
  // zeros. Returns its energy, if it has one.
  T apply(const T* frame, Index frame_number, T offset, T* scratch) const {
    T *noisy = scratch + row_stride(n_fft_), *measured = noisy + row_stride(n_fft_);
    if (!noise_.empty()) {
      kernels_.add(frame, noise_for(frame_number), length_, noisy);
      frame = noisy;
    }
    const T coef = static_cast<T>(options_.preemphasis);
    double sum =
        options_.energy_gain * kernels_.condition_frame(frame, length_, offset, coef, scratch);
    if (!has_energy()) return 0;
    if (options_.energy == Conditioning::Energy::windowed) {
      kernels_.multiply(scratch, window_.data(), length_, measured);
      sum = kernels_.sum_of_squares(measured, length_);
    }
    const double floored = std::max(sum, options_.energy_floor);
    return static_cast<T>(options_.log_energy ? std::log(floored) : floored);
  }

 private:
  // It depends on the frame's number alone, so that a stream gets the same.
  const T* noise_for(Index frame_number) const {
    return &noise_[frame_number * 0x9e3779b97f4a7c15u >> (64 - kNoiseBits)];
  }

  static constexpr int kNoiseBits = 17;
  static constexpr Index kNoiseStarts = Index{1} << kNoiseBits;

  const Kernels<T>& kernels_;
  Conditioning options_;
  Index length_, n_fft_;
  AlignedVector<T> window_, noise_;
};

}  // namespace pv
