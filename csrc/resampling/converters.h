// One step of a resampler, ready to run. Immutable, and an output's bits do not depend on which
// others are computed with it.
#pragma once

#include <memory>

#include "base/workspace.h"
#include "resampling/design.h"

namespace pv {

template <class T>
class Converter {
 public:
  struct Shape {
    double step;  // inputs per output
    // The most inputs from an output's place until it is ready.
    double latency;
    // The most inputs that are held for outputs not yet ready, and the zeros that must follow them.
    Index history, slack;
    Index burst;  // outputs become ready this many at a time
    Index batch;  // and it is quickest on a multiple of this many
  };

  explicit Converter(const Shape& shape) : shape(shape) {}
  virtual ~Converter() = default;

  // How many outputs the first n inputs settle.
  virtual Index ready(Index n) const = 0;
  // The earliest input that is read for this output or any later one. It may be negative.
  virtual Index first_input(Index output) const = 0;
  virtual T* take_scratch(Workspace&) const { return nullptr; }
  // Writes outputs [first, end). `in` starts at first_input(first).
  virtual void run(const T* in, Index first, Index end, T* out, T* scratch) const = 0;
  virtual Index bytes() const = 0;

  const Shape shape;
};

template <class T>
using ConverterPtr = std::unique_ptr<const Converter<T>>;

// Longer blocks are faster. It takes the longest with a latency of at most so many inputs.
template <class T>
ConverterPtr<T> make_converter(const KernelSet& set, const SharpStep& step, double gain,
                               double most_latency);

template <class T>
ConverterPtr<T> make_converter(const KernelSet& set, const TapStep& step, double gain);

}  // namespace pv
