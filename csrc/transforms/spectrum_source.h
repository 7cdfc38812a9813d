// Tiles of a spectrogram, computed from a signal or read from the caller's matrix.
#pragma once

#include "base/array.h"
#include "transforms/conditioner.h"
#include "transforms/part.h"
#include "transforms/stft.h"

namespace pv {

// Up to one tile's worth of consecutive frames.
template <class T>
struct Frames {
  Index first, count;
  T* tile = nullptr;  // with a spare row
  // The samples at hand, if there is a signal, and where the first frame starts among them.
  const T* samples = nullptr;
  Index n_samples = 0, start = 0;
};

template <class T>
class SpectrumSource {
 public:
  // Without a kind, a signal's frames come with no spectra.
  SpectrumSource(const KernelSet& set, const SpectrumOptions& options,
                 std::optional<SpectrumKind> kind)
      : kernels_(kernels_for<T>(set)), bins_(options.given_rows) {
    require_rate(options.sr);
    if (bins_ > 0) return;
    framing_ = Framing::of(options.stft);
    if (kind) bins_ = stft_.emplace(set, options.stft, *kind).bins();
    if (options.stft.conditioning)
      bins_ += conditioner_.emplace(kernels_, options.stft).has_energy();
  }

  Index bins() const { return bins_; }
  // The power of the magnitudes in a tile, or kUnset for the caller's own values.
  double power() const { return stft_ ? 1 + stft_->squared() : kUnset; }
  bool squared() const { return power() == 2; }
  const Framing& framing() const { return *framing_; }
  Index input_rows() const { return framing_ ? 1 : bins_; }
  Index frames(Index input_columns) const {
    return framing_ ? framing_->count(input_columns) : input_columns;
  }
  Index bytes() const {
    return (stft_ ? stft_->bytes() : 0) + (conditioner_ ? conditioner_->bytes() : 0);
  }

  // Fills in the tile of a signal's frames.
  class Analyser {
   public:
    Analyser(const SpectrumSource& source, Workspace& workspace)
        : source_(source),
          reader_(source.kernels_, source.framing(), workspace),
          fft_scratch_(source.stft_ ? source.stft_->take_scratch(workspace) : nullptr),
          conditioned_(workspace.take_zeros<T>(
              source.conditioner_ ? source.conditioner_->scratch_size() : 0)),
          rows_(workspace.take<T>(source.kernels_.lanes * row_stride(source.bins_))),
          tile_(source.take_tile(workspace)) {}

    void analyse(Frames<T>& frames) {
      if (!source_.stft_) return;
      const Stft<T>& stft = *source_.stft_;
      const Index stride = row_stride(source_.bins_);
      const auto start = [&](Index i) { return frames.start + i * stft.framing().hop; };
      const auto read = [&](Index i) {
        return reader_.read(frames.samples, frames.n_samples, start(i));
      };
      if (const auto& conditioner = source_.conditioner_) {
        // The means first, so that their long chains of sums overlap.
        T means[kMostLanes];
        for (Index i = 0; i < frames.count; ++i)
          means[i] = conditioner->offset(read(i), frames.first + i);
        for (Index i = 0; i < frames.count; ++i) {
          const T* frame = reader_.read_again(frames.samples, frames.n_samples, start(i));
          const T energy = conditioner->apply(frame, frames.first + i, means[i], conditioned_);
          stft.real(conditioned_, rows_ + i * stride, fft_scratch_);
          rows_[i * stride + stft.bins()] = energy;
        }
      } else {
        for (Index i = 0; i < frames.count; ++i)
          stft.real(read(i), rows_ + i * stride, fft_scratch_);
      }
      source_.kernels_.rows_to_tile(rows_, stride, frames.count, source_.bins_, tile_);
      frames.tile = tile_;
    }

   private:
    const SpectrumSource& source_;
    FrameReader<T> reader_;
    void* fft_scratch_;
    T *conditioned_, *rows_, *tile_;
  };

  // Calls consume(frames) through one channel, and refuses invalid input on the way.
  template <class Consume>
  void for_each_tile(const Array& in, Index channel, Workspace& workspace,
                     Consume&& consume) const {
    const Workspace::Scope scope(workspace);
    if (framing_) from_signal(in.channel<const T>(channel), in.columns, workspace, consume);
    else from_matrix(in, channel, workspace, consume);
  }

  // The same through a part's own frames, whose samples must have been checked.
  template <class Consume>
  void for_each_tile(const Part<T>& part, Workspace& workspace, Consume&& consume) const {
    const Workspace::Scope scope(workspace);
    const FrameRange own = part.own_frames(*framing_);
    Analyser analyser(*this, workspace);
    for (Index first = own.first; first < own.end; first += kernels_.lanes) {
      Frames<T> frames{first,          std::min(kernels_.lanes, own.end - first),
                       nullptr,        part.samples,
                       part.n_samples, framing_->start(first) - part.offset};
      analyser.analyse(frames);
      consume(frames);
      workspace.progress(frames.count * framing_->length);
    }
  }

 private:
  T* take_tile(Workspace& workspace) const {
    return workspace.take<T>((bins_ + 1) * kernels_.lanes);
  }

  template <class Consume>
  void from_signal(const T* samples, Index n, Workspace& workspace, Consume& consume) const {
    if (framing_->count(n) == 0) return require_valid_samples(kernels_, samples, 0, n);
    for_each_tile(Part<T>::whole(samples, n), workspace, [&](const Frames<T>& frames) {
      require_valid_frames(kernels_, *framing_, samples, n, frames.first, frames.count);
      consume(frames);
    });
  }

  template <class Consume>
  void from_matrix(const Array& in, Index channel, Workspace& workspace, Consume& consume) const {
    const T* values = in.channel<const T>(channel);
    const Index lanes = kernels_.lanes;
    T* tile = take_tile(workspace);
    for (Index first = 0; first < in.columns; first += lanes) {
      const Index count = std::min(lanes, in.columns - first);
      if (in.column_major) kernels_.rows_to_tile(values + first * bins_, bins_, count, bins_, tile);
      else kernels_.load_tile(values + first, in.columns, bins_, count, tile);
      require_finite_values(kernels_, tile, bins_ * lanes);
      consume(Frames<T>{first, count, tile});
      workspace.progress(count * bins_);
    }
  }

  const Kernels<T>& kernels_;
  Index bins_;
  std::optional<Framing> framing_;
  std::optional<Stft<T>> stft_;
  std::optional<Conditioner<T>> conditioner_;
};

}  // namespace pv
