#include "audio/reader.h"

#include "base/dispatch.h"

namespace pv::audio {
namespace {

// Channels are unpacked and mixed in pieces of this many values, which stay in L1.
constexpr Index kPieceValues = 4096;
static_assert(kPieceValues >= kMostChannels);

template <class T>
void split_channels(const Kernels<T>& kernels, const T* interleaved, Index channels, Index n,
                    T* rows, Index stride) {
  if (channels == 2) return kernels.deinterleave(interleaved, n, rows, rows + stride);
  for (Index channel = 0; channel < channels; ++channel)
    for (Index i = 0; i < n; ++i) rows[channel * stride + i] = interleaved[i * channels + channel];
}

}  // namespace

void check_format(Format format) {
  require(kLowestRate <= format.sr && format.sr <= kHighestRate, "states a rate of ", format.sr,
          " Hz, and audio has ", kLowestRate, " to ", kHighestRate, "; its header is wrong");
  require(1 <= format.channels && format.channels <= kMostChannels, "states ", format.channels,
          " channels, and audio has 1 to ", kMostChannels, "; its header is wrong");
}

Index bytes_per_value(Encoding encoding) {
  switch (encoding) {
    case Encoding::s16: return 2;
    case Encoding::s24: return 3;
    case Encoding::s32:
    case Encoding::f32: return 4;
    case Encoding::s64:
    case Encoding::f64: return 8;
    default: return 1;
  }
}

template <class T>
void Output::append_as(const StoredSamples& stored, Index first, Index n) {
  const Kernels<T>& kernels = kernels_for<T>(*kernels_);
  const Index channels = stored.channels, width = bytes_per_value(stored.type.encoding);
  const bool planar = stored.planar || channels == 1, mixes = rows_ < channels;
  const Index piece = planar && !mixes ? n : kPieceValues / channels;
  alignas(64) T interleaved[kPieceValues], apart[kPieceValues];

  for (Index done = 0; done < n; done += piece) {
    const Index count = std::min(piece, n - done), from = (first + done) * width;
    T* const out = static_cast<T*>(data_) + filled_ + done;
    T* const rows = mixes ? apart : out;
    const Index stride = mixes ? piece : columns_;
    const bool mixes_pairs = mixes && !planar && channels == 2;
    if (planar) {
      for (Index channel = 0; channel < channels; ++channel)
        kernels.pcm.unpack(stored.planes[channel] + from, stored.type, count,
                           rows + channel * stride);
    } else {
      kernels.pcm.unpack(stored.planes[0] + from * channels, stored.type, count * channels,
                         interleaved);
      if (!mixes_pairs) split_channels(kernels, interleaved, channels, count, rows, stride);
    }
    if (mixes) {
      const MixEnergy added = mixes_pairs
                                  ? kernels.pcm.mix_pairs(interleaved, count, out)
                                  : kernels.pcm.mix_rows(rows, stride, channels, count, out);
      energy_.of_sum += added.of_sum;
      energy_.of_channels += added.of_channels;
    }
  }
}

void Output::append(const StoredSamples& stored, Index first, Index n) {
  require(rows_ == 1 || rows_ == stored.channels, "has ", stored.channels, " channels, not ",
          rows_);
  if (float64_) append_as<double>(stored, first, n);
  else append_as<float>(stored, first, n);
  filled_ += n;
}

void Output::append_silence(Index n) {
  const Index width = float64_ ? sizeof(double) : sizeof(float);
  for (Index row = 0; row < rows_; ++row)
    std::memset(static_cast<Byte*>(data_) + (row * columns_ + filled_) * width, 0, n * width);
  filled_ += n;
}

Index Reader::position_at(double seconds) const {
  constexpr double kPastAnyEnd = 1e18;
  const double sample = std::floor(seconds * format.sr) - std::round(stretch_start * format.sr);
  return static_cast<Index>(std::clamp(sample, -kPastAnyEnd, kPastAnyEnd));
}

}  // namespace pv::audio
