// What an Opus stream says of itself (RFC 7845, 5.1).
#pragma once

#include "audio/source.h"

namespace pv::audio {

// All of a stream's counts and stamps are at this rate.
constexpr Index kOpusRate = 48000;

struct OpusHeader {
  bool is_plain;  // one or two channels, in one stream
  int channels, pre_skip, gain;
  int sr;  // the lowest of the codec's five rates that holds all of what was encoded
};

inline Index little_endian(const Byte* bytes, int width) {
  Index value = 0;
  for (int i = width - 1; i >= 0; --i) value = value << 8 | bytes[i];
  return value;
}

// Zeros if the bytes are no such header.
inline OpusHeader read_opus_header(const Byte* bytes, Index size) {
  OpusHeader header{};
  if (size < 19 || std::memcmp(bytes, "OpusHead", 8) != 0) return header;
  header.channels = bytes[9];
  header.is_plain = bytes[18] == 0 && (header.channels == 1 || header.channels == 2);
  header.pre_skip = little_endian(bytes + 10, 2);
  header.gain = static_cast<std::int16_t>(little_endian(bytes + 16, 2));
  header.sr = kOpusRate;
  const Index stated = little_endian(bytes + 12, 4);
  for (const int sr : {24000, 16000, 12000, 8000})
    if (stated > 0 && sr >= stated) header.sr = sr;
  return header;
}

}  // namespace pv::audio
