#include "audio/pcm_reader.h"

namespace pv::audio {
namespace {

// Small enough to be converted while it is still in L2.
constexpr Index kChunkBytes = Index{1} << 18;
constexpr Index kChunksPerCheck = 256;

}  // namespace

PcmReader::PcmReader(const Source& source, const PcmLayout& layout, double start)
    : source_(source), layout_(layout) {
  check_format(layout.format);
  format = layout.format;
  stretch_start = start;
  frame_bytes_ = format.channels * bytes_per_value(layout.type.encoding);
  n_samples_ = (layout.end - layout.begin) / frame_bytes_;
  ended = n_samples_ == 0;
}

void PcmReader::read(Output& out) {
  for (Index chunks = 1; out.room() > 0 && !ended; ++chunks) {
    if (chunks % kChunksPerCheck == 0) source_.check_interrupt();
    Index n = std::min({out.room(), n_samples_ - position, kChunkBytes / frame_bytes_});
    const Index from = layout_.begin + position * frame_bytes_;
    const Byte* bytes;
    if (source_.in_memory(from, n * frame_bytes_)) {
      bytes = source_.head + from;
    } else {
      if (!chunk_) chunk_.reset(new Byte[kChunkBytes]);
      bytes = chunk_.get();
      const Index found = source_.read(from, chunk_.get(), n * frame_bytes_) / frame_bytes_;
      if (found < n) n_samples_ = position + found;  // the file has shrunk since it was opened
      n = found;
    }
    out.append({&bytes, false, layout_.type, format.channels}, 0, n);
    position += n;
    ended = position == n_samples_;
  }
}

bool PcmReader::seek(double seconds) {
  position = std::clamp<Index>(position_at(seconds), 0, n_samples_);
  ended = position == n_samples_;
  return true;
}

}  // namespace pv::audio
