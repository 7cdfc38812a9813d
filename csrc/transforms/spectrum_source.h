// Tiles of a spectrogram, computed from a signal or read from the caller's matrix.
#pragma once

#include "base/array.h"
#include "transforms/stft.h"

namespace pv {

template <class T>
class SpectrumSource {
 public:
  SpectrumSource(const KernelSet& set, const SpectrumOptions& options, SpectrumKind kind)
      : kernels_(kernels_for<T>(set)), bins_(options.given_rows) {
    require_positive("sr", options.sr);
    if (bins_ == 0) bins_ = stft_.emplace(set, options.stft, kind).bins();
  }

  Index bins() const { return bins_; }
  // Whether tiles hold powers. The caller's values are used as they are.
  bool squared() const { return stft_ && stft_->squared(); }
  Index input_rows() const { return stft_ ? 1 : bins_; }
  Index frames(Index input_columns) const {
    return stft_ ? stft_->framing().count(input_columns) : input_columns;
  }
  Index bytes() const { return stft_ ? stft_->bytes() : 0; }

  // Calls consume(tile, first frame, frames) through one channel, and refuses invalid input on
  // the way. The tile has a spare row.
  template <class Consume>
  void for_each_tile(const Array& in, Index channel, Workspace& workspace,
                     Consume&& consume) const {
    const Workspace::Scope scope(workspace);
    T* tile = workspace.take<T>((bins_ + 1) * kernels_.lanes);
    if (stft_) from_signal(in.channel<const T>(channel), in.columns, tile, workspace, consume);
    else from_matrix(in, channel, tile, workspace, consume);
  }

 private:
  template <class Consume>
  void from_signal(const T* samples, Index n, T* tile, Workspace& workspace,
                   Consume& consume) const {
    const Framing& framing = stft_->framing();
    const Index lanes = kernels_.lanes, stride = row_stride(bins_), n_frames = framing.count(n);
    FrameReader<T> reader(kernels_, framing, workspace);
    void* scratch = stft_->take_scratch(workspace);
    T* rows = workspace.take<T>(lanes * stride);
    for (Index first = 0; first < n_frames; first += lanes) {
      const Index count = std::min(lanes, n_frames - first);
      for (Index i = 0; i < count; ++i)
        stft_->real(reader.read(samples, n, framing.start(first + i)), rows + i * stride, scratch);
      require_valid_frames(kernels_, framing, samples, n, first, count);
      kernels_.rows_to_tile(rows, stride, count, bins_, tile);
      consume(tile, first, count);
      workspace.progress(count * framing.length);
    }
  }

  template <class Consume>
  void from_matrix(const Array& in, Index channel, T* tile, Workspace& workspace,
                   Consume& consume) const {
    const T* values = in.channel<const T>(channel);
    const Index lanes = kernels_.lanes;
    for (Index first = 0; first < in.columns; first += lanes) {
      const Index count = std::min(lanes, in.columns - first);
      if (in.column_major) kernels_.rows_to_tile(values + first * bins_, bins_, count, bins_, tile);
      else kernels_.load_tile(values + first, in.columns, bins_, count, tile);
      require_finite_values(kernels_, tile, bins_ * lanes);
      consume(tile, first, count);
      workspace.progress(count * bins_);
    }
  }

  const Kernels<T>& kernels_;
  Index bins_;
  std::optional<Stft<T>> stft_;
};

}  // namespace pv
