// The caller's arrays, as plans see them.
#pragma once

#include <limits>

#include "base/error.h"
#include "base/numbers.h"

namespace pv {

// Contiguous matrices, one per channel. A signal has one row. Complex values count as one.
struct Array {
  void* data = nullptr;
  Index channels = 1, rows = 1, columns = 0;
  bool column_major = false;

  template <class T>
  T* channel(Index index, Index values_per_entry = 1) const {
    return static_cast<T*>(data) + index * rows * columns * values_per_entry;
  }
  Index size() const { return channels * rows * columns; }
};

// Checks samples [begin, end) of one channel.
template <class T>
void require_valid_samples(const Kernels<T>& kernels, const T* samples, Index begin, Index end) {
  if (kernels.all_within(samples + begin, end - begin, static_cast<T>(kMaxSample))) return;
  while (std::abs(samples[begin]) <= static_cast<T>(kMaxSample)) ++begin;
  const char* remedy =
      std::isfinite(samples[begin])
          ? ", far too large for audio; scale the samples to about -1 to 1"
          : "; audio must be finite, so drop such samples or replace them (numpy.nan_to_num)";
  throw Error(Status::bad_sample,
              "audio sample " + to_text(begin) + " is " + describe(samples[begin]) + remedy);
}

template <class T>
void require_valid_signal(const Kernels<T>& kernels, const Array& signal) {
  for (Index channel = 0; channel < signal.channels; ++channel)
    require_valid_samples(kernels, signal.channel<const T>(channel), 0, signal.columns);
}

template <class T>
void require_finite_values(const Kernels<T>& kernels, const T* values, Index n) {
  if (kernels.all_within(values, n, std::numeric_limits<T>::max())) return;
  while (std::isfinite(*values)) ++values;
  refuse("the input holds ", describe(*values),
         "; it must be finite, so replace such values (numpy.nan_to_num)");
}

}  // namespace pv
