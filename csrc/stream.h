// Features of audio that arrives in chunks. Once a stream exists, none of its methods allocates,
// locks or throws.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>

#include "features/sink.h"

namespace pv {

enum class SampleType { float32, float64, int16 };

struct Chunk {
  const void* samples;
  SampleType type;
  Index length;

  Chunk part(Index begin, Index n) const noexcept {
    const Index size = type == SampleType::int16 ? 2 : type == SampleType::float32 ? 4 : 8;
    return {static_cast<const char*>(samples) + begin * size, type, n};
  }

  void convert(float* out) const noexcept {
    if (type == SampleType::float32) {
      std::copy_n(static_cast<const float*>(samples), length, out);
    } else if (type == SampleType::float64) {
      std::copy_n(static_cast<const double*>(samples), length, out);
    } else {
      const auto* integers = static_cast<const std::int16_t*>(samples);
      for (Index i = 0; i < length; ++i) out[i] = integers[i] * (1.0f / 32768);
    }
  }
};

// The place of the first that is NaN, infinite or too large, or else the chunk's length.
Index first_bad_sample(const Kernels<float>& kernels, const Chunk& chunk);

// After any failure the stream is as it was.
struct StreamResult {
  enum Status { ok, bad_sample, output_too_small, flushed, busy } status;
  // The frames written, or needed if the output is too small, or the bad sample's place.
  Index count;
};

// Turns a second thread away rather than making it wait.
class Exclusive {
 public:
  template <class Work>
  StreamResult run(const Work& work) noexcept {
    if (busy_.exchange(true, std::memory_order_acquire)) return {StreamResult::busy, 0};
    const StreamResult result = work();
    busy_.store(false, std::memory_order_release);
    return result;
  }

 private:
  std::atomic<bool> busy_{false};
};

class Stream {
 public:
  virtual ~Stream() = default;

  virtual Index rows() const noexcept = 0;
  // How many samples must follow a frame's own place in time before it is ready.
  virtual Index latency() const noexcept = 0;
  // The most frames that a chunk of n samples can give; with 0, that a flush can.
  virtual Index max_frames(Index n) const noexcept = 0;
  // The frames that a chunk of n samples, or a flush, would give now.
  virtual Index frames_after(Index n) const noexcept = 0;
  virtual Index frames_left() const noexcept = 0;

  // `capacity` is the number of frames that `out` has room for.
  virtual StreamResult process(const Chunk& chunk, const RowsOf<float>& out,
                               Index capacity) noexcept = 0;
  virtual StreamResult flush(const RowsOf<float>& out, Index capacity) noexcept = 0;
  virtual StreamResult reset() noexcept = 0;
  // The mean of each row over the frames so far, whose number is returned. Only features have any.
  virtual StreamResult means(float*) noexcept { return {StreamResult::ok, 0}; }
};

}  // namespace pv
