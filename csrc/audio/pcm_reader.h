// Samples that lie in a file as they are, as in most WAV files.
#pragma once

#include <memory>

#include "audio/reader.h"

namespace pv::audio {

struct PcmLayout {
  Format format;
  StoredType type;
  Index begin, end;  // the bytes of the samples that are there
  Index stated_end;  // past `end` in a file that was cut short
  Index next_file;   // where another file is joined on, or 0
};

class PcmReader : public Reader {
 public:
  // `start` is the time of the first sample.
  PcmReader(const Source&, const PcmLayout&, double start);

  void read(Output&) override;
  bool seek(double seconds) override;

  Index n_samples() const { return n_samples_; }
  Index n_stated() const { return (layout_.stated_end - layout_.begin) / frame_bytes_; }

 private:
  Source source_;
  PcmLayout layout_;
  Index frame_bytes_, n_samples_;
  std::unique_ptr<Byte[]> chunk_;
};

}  // namespace pv::audio
