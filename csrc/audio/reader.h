// What the readers of audio files have in common.
#pragma once

#include <string>

#include "audio/source.h"

namespace pv::audio {

// Past these, a header is wrong. A false rate would also turn a small file into hours of samples.
constexpr Index kLowestRate = 1000, kHighestRate = 3'072'000, kMostChannels = 512;

struct Format {
  Index sr, channels;
  bool operator!=(const Format& other) const {
    return sr != other.sr || channels != other.channels;
  }
};

// Messages about a file go on from its name.
void check_format(Format);

Index bytes_per_value(Encoding);

// Samples as a file or a decoder holds them: interleaved in one plane, or a plane per channel.
struct StoredSamples {
  const Byte* const* planes;
  bool planar;
  StoredType type;
  Index channels;
};

// The caller's array of floats or doubles, with a row for each channel or one for their mean.
class Output {
 public:
  Output(const KernelSet& kernels, void* data, bool float64, Index rows, Index columns)
      : kernels_(&kernels), data_(data), float64_(float64), rows_(rows), columns_(columns) {}

  Index filled() const { return filled_; }
  Index room() const { return columns_ - filled_; }
  MixEnergy energy() const { return energy_; }

  // n must be at most room().
  void append(const StoredSamples&, Index first, Index n);
  void append_silence(Index n);

 private:
  template <class T>
  void append_as(const StoredSamples&, Index first, Index n);

  const KernelSet* kernels_;
  void* data_;
  bool float64_;
  Index rows_, columns_, filled_ = 0;
  MixEnergy energy_{};
};

// A track, read forwards. It comes in *stretches* of one format, of which most files have one.
class Reader {
 public:
  virtual ~Reader() = default;

  // Fills the output, or stops at the end of the stretch.
  virtual void read(Output&) = 0;
  // Moves to the sample at this time, or to the end. False if only a new reader can get there.
  virtual bool seek(double seconds) = 0;

  // The format of the next sample, and its place in a stretch that starts so many seconds in.
  Format format{};
  Index position = 0;
  double stretch_start = 0;
  bool ended = false;
  // What was first found wrong with the file.
  std::string problem;

 protected:
  // The place in this stretch of the sample at a time.
  Index position_at(double seconds) const;
  void note(const std::string& damage) {
    if (problem.empty()) problem = damage;
  }
};

}  // namespace pv::audio
