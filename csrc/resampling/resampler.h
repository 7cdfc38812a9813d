// From one sample rate to any other. A whole signal and a stream go through the same Run, and get
// the same bits however the input is cut.
#pragma once

#include "resampling/converters.h"

namespace pv {

struct ResamplerOptions {
  double orig_sr = 22050, target_sr = 22050;
  std::string res_type = "soxr_hq";
  double gain = 1;
  // In seconds. It is exceeded only where the filters themselves are too long, below 8 kHz.
  // Shorter blocks would leave less rounding noise in quiet frames than soxr does, which shows in
  // the top band of spectral contrast.
  double most_latency = 0.04;
};

// Whether the samples are known to be finite and of a size for audio.
enum class Validity { checked, unchecked };

template <class T>
class Resampler {
 public:
  Resampler(const KernelSet& set, const ResamplerOptions& options);

  // The outputs of a signal of n samples, and how many of those are not just padding.
  Index length(Index n) const { return std::llrint(std::ceil(n * ratio_)); }
  Index unpadded_length(Index n) const;
  // The outputs that the first n samples of a longer signal settle.
  Index ready(Index n) const;
  // The most inputs from an output's place in time until it is ready.
  Index latency() const { return latency_; }
  Index bytes() const;

  // `n_out` is at least unpadded_length(n). To lower the rate, `out` may be `in`.
  void run(const T* in, Index n, T* out, Index n_out, Validity validity,
           Workspace& workspace) const;

  // One way through one signal. It never allocates or throws once it is made.
  class Run {
   public:
    Run(const Resampler& resampler, Workspace& workspace);

    Index n_taken() const { return queues_.front().received; }
    Index n_given() const { return queues_.back().done; }

    // Takes n inputs, which fill(first, count, to) copies or converts. It gives outputs only in the
    // batches that are quickest. This and the next two return the end of what they wrote.
    template <class Fill>
    T* push(Index n, const Fill& fill, T* out) {
      for (Index taken = 0; taken < n && n_given() < most_outputs_;) {
        Queue& queue = queues_.front();
        const Index count = std::min(n - taken, queue.make_room());
        fill(taken, count, queue.tail());
        queue.received += count;
        taken += count;
        out = drain(0, Pace::batches, out);
      }
      return out;
    }
    T* settle(T* out);  // gives all that are ready
    T* finish(T* out);  // without the padding
    void reset();

   private:
    // A converter and the inputs that wait for it. Counts are from the start of the signal.
    struct Queue {
      const Converter<T>& converter;
      Index capacity;
      T *inputs, *scratch;
      Index start = 0, received = 0, done = 0;

      T* tail() const { return inputs + (received - start); }
      Index make_room();
    };

    enum class Pace { batches, at_once };
    T* drain(Index step, Pace pace, T* out);

    const Resampler& resampler_;
    std::vector<Queue> queues_;
    Index most_outputs_;
  };

 private:
  const Kernels<T>& kernels_;
  double orig_sr_, target_sr_, ratio_, rounding_;
  std::vector<ConverterPtr<T>> converters_;
  Index latency_;
};

}  // namespace pv
