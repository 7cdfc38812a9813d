// FLAC's check of a frame. FFmpeg's own adds a fifth to the time of decoding.
#pragma once

#include <vector>

#include "audio/source.h"

namespace pv::audio {

// Whether the bytes, as a polynomial, are a multiple of FLAC's x^16 + x^15 + x^2 + 1, as those of a
// whole frame are (RFC 9639, 9.3). That is (x + 1)(x^15 + x + 1), and each factor is quick to test.
inline bool passes_flac_checksum(const Byte* data, Index n) {
  Byte parity = 0;
  for (Index i = 0; i < n; ++i) parity ^= data[i];

  // x^15 = x + 1 gives x^960 = x^64 + 1, so a word can be moved to those 14 and 15 places on.
  std::vector<std::uint64_t> words((n + 7) / 8);
  if (n > 0) std::memcpy(words.data(), data, n);
  const Index n_words = words.size(), n_moved = std::max<Index>(0, n_words - 15);
  for (Index i = 0; i < n_moved; ++i) {
    words[i + 14] ^= words[i];
    words[i + 15] ^= words[i];
  }
  const auto* rest = reinterpret_cast<const Byte*>(words.data());
  std::uint32_t remainder = 0;
  for (Index i = 8 * n_moved; i < 8 * n_words; ++i) {
    const std::uint32_t longer = remainder << 8 | rest[i], high = longer >> 15;
    remainder = (longer & 0x7fff) ^ high << 1 ^ high;
  }
  return remainder == 0 && __builtin_parity(parity) == 0;
}

}  // namespace pv::audio
