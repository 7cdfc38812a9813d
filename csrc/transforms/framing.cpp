#include "transforms/framing.h"

#include "base/error.h"

namespace pv {

PadMode parse_pad_mode(const std::string& name) {
  if (name == "constant") return PadMode::constant;
  if (name == "reflect") return PadMode::reflect;
  if (name == "symmetric") return PadMode::symmetric;
  if (name == "edge") return PadMode::edge;
  refuse("pad_mode='", name,
         "' is not supported; use 'constant', 'reflect', 'symmetric' or 'edge'");
}

Index fold_index(Index index, Index n, PadMode mode) {
  if (mode == PadMode::edge || n == 1) return std::clamp<Index>(index, 0, n - 1);
  const Index repeats_end = mode == PadMode::symmetric;
  const Index period = 2 * (n - 1 + repeats_end);
  if (index < 0) index = -index - repeats_end;
  if (index >= period) index %= period;
  return index < n ? index : period - repeats_end - index;
}

Framing Framing::of(const StftOptions& options) {
  require_between("n_fft", options.n_fft, 2, kMaxFftSize);
  require_between("hop_length", options.hop_length, 1, kMaxHop);
  require_finite("preemphasis", options.preemphasis);
  const Index half = options.center ? options.n_fft / 2 : 0;
  const auto [length, lead, trail] =
      options.placement.value_or(Placement{options.n_fft, half, half});
  return {length,
          options.hop_length,
          lead,
          trail,
          parse_pad_mode(options.pad_mode),
          options.preemphasis,
          options.placement.has_value()};
}

Index Framing::count(Index n_samples) const {
  const Index n_frames = count_or_zero(n_samples);
  require(n_frames > 0 || may_be_empty, "the audio has ", n_samples,
          " samples, fewer than one frame of ", length, "; use center=True or a shorter frame");
  return n_frames;
}

template <class T>
void FrameReader<T>::copy(const T* samples, Index n, Index begin, Index count, T* out) const {
  if (framing_.preemphasis == 0) {
    std::copy_n(samples + begin, count, out);
    return;
  }
  const Index skipped = begin == 0;
  if (skipped) out[0] = first_preemphasized(samples, n);
  kernels_.preemphasize(samples + begin + skipped, count - skipped,
                        static_cast<T>(framing_.preemphasis), out + skipped);
}

template <class T>
void FrameReader<T>::stage(const T* samples, Index n, Index start) {
  const Index length = framing_.length;
  const Index begin = std::clamp<Index>(-start, 0, length),
              end = std::clamp(n - start, begin, length);
  if (begin < end) copy(samples, n, start + begin, end - begin, staged_ + begin);
  const auto pad = [&](Index from, Index to) {
    if (framing_.pad_mode == PadMode::constant) return std::fill(staged_ + from, staged_ + to, T{});
    for (Index i = from; i < to; ++i) {
      const Index source = fold_index(start + i, n, framing_.pad_mode);
      if (framing_.preemphasis == 0) staged_[i] = samples[source];
      else copy(samples, n, source, 1, staged_ + i);
    }
  };
  pad(0, begin);
  pad(end, length);
}

template class FrameReader<float>;
template class FrameReader<double>;

}  // namespace pv
