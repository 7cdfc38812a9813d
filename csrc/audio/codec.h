// Packets to frames of samples.
#pragma once

#include "audio/demuxer.h"
#include "audio/reader.h"

namespace pv::audio {

// Its samples last until the codec's next call.
struct Frame {
  StoredSamples stored;
  Index sr, first, n;
  double stamp;  // in seconds, or NaN
};

// The calls and their results are those of FFmpeg's avcodec_send_packet and avcodec_receive_frame.
class Codec {
 public:
  virtual ~Codec() = default;
  virtual int send(const av::Packet*) = 0;
  virtual int receive(Frame&) = 0;
  virtual void flush() = 0;
};

std::unique_ptr<Codec> open_codec(const av::Library&, const Demuxer&);

}  // namespace pv::audio
