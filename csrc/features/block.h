// One tile of frames, with what several families derive from it computed only once.
#pragma once

#include "tables/filterbank.h"
#include "transforms/spectrum_source.h"

namespace pv {

template <class T>
class VoiceRun;

template <class T>
class Block {
 public:
  // `power` is that of the magnitudes in the tiles, or kUnset for the caller's own values.
  Block(const Kernels<T>& kernels, Index bins, double power, Index mel_rows, Workspace& workspace)
      : kernels_(kernels),
        size_(bins * kernels.lanes),
        power_(power),
        raised_(workspace.take<T>(size_)),
        mel_(workspace.take<T>(mel_rows * kernels.lanes)) {}

  void load(const Frames<T>& frames) {
    frames_ = frames;
    raised_by_ = kUnset;
    has_mel_ = false;
  }

  const Frames<T>& frames() const { return frames_; }
  const T* tile() const { return frames_.tile; }
  bool squared() const { return power_ == 2; }

  // Magnitudes to the given power, valid until the next call. The caller's own values are left as
  // they are, or with `given_magnitudes` taken for magnitudes.
  const T* spectrum(double power, bool given_magnitudes = false) {
    const double exponent = is_set(power_) ? power / power_ : given_magnitudes ? power : 1;
    if (exponent == 1) return tile();
    if (exponent != raised_by_) kernels_.raise(tile(), size_, static_cast<T>(exponent), raised_);
    raised_by_ = exponent;
    return raised_;
  }

  // A plan has one mel filterbank, so the arguments are the same on every call.
  const T* mel(const Filterbank<T>& filters, double power) {
    if (!has_mel_) filters.apply(spectrum(power), mel_);
    has_mel_ = true;
    return mel_;
  }

  const Filterbank<T>* chroma_filters = nullptr;  // at the clip's tuning
  VoiceRun<T>* voice = nullptr;                   // if some family reads the pitch

 private:
  const Kernels<T>& kernels_;
  Index size_;
  double power_, raised_by_ = kUnset;
  Frames<T> frames_{};
  T *raised_, *mel_;
  bool has_mel_ = false;
};

}  // namespace pv
