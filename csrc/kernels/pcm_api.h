// The kernels that turn a file's bytes into samples. As api.h, which includes it, it defines no
// function.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pv {

enum class Encoding { u8, s8, s16, s24, s32, s64, f32, f64, mu_law, a_law };

struct StoredType {
  Encoding encoding;
  bool big_endian;
};

// For channels that are independent, the two are equal. Opposite ones make the first near zero.
struct MixEnergy {
  double of_sum, of_channels;
};

template <class T>
struct PcmKernels {
  // n values at any alignment, scaled so that integers span -1 to 1.
  void (*unpack)(const std::uint8_t* bytes, StoredType, std::ptrdiff_t n, T* out);
  // The mean of two interleaved channels, and of channels that lie `stride` apart.
  MixEnergy (*mix_pairs)(const T* pairs, std::ptrdiff_t n, T* out);
  MixEnergy (*mix_rows)(const T* rows, std::ptrdiff_t stride, std::ptrdiff_t n_rows,
                        std::ptrdiff_t n, T* out);
};

}  // namespace pv
