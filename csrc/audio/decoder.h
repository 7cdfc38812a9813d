// A track's samples through FFmpeg, each at the time that a player shows for it.
#pragma once

#include "audio/codec.h"

namespace pv::audio {

// How far a container's time stamps and a codec's packets can be relied on.
struct Timing {
  double lead = 0;  // seconds of silence before the first sample
  // In Ogg, the samples that the last page counts, and whether that page is damaged.
  Index last_count = 0;
  bool ends_badly = false;
  // A stamp that is later than the samples so far by more than this leaves a gap, of silence.
  double tolerance = INFINITY;
  double pre_roll = 0;  // seconds that must be decoded before the samples are right
  // Stamps count samples exactly, so a seek can go straight to any time up to this one.
  double jumps_until = 0;
  bool may_be_rounded = false;  // and so a jump must check that the stamps it meets are even
  // Packets are all of one length, so a seek can count those that it passes without decoding them.
  bool skims = false;
};

class Decoder : public Reader {
 public:
  // Decodes the first frame, whose time is `start`.
  Decoder(const av::Library&, const Source&, const TrackChoice&, double start);

  // Call this once, before reading.
  void set_timing(const Timing&);
  void read(Output&) override;
  bool seek(double seconds) override;

  const TrackFacts& facts() const { return demuxer_.facts; }
  double first_stamp = 0;  // in seconds
  double gap_seconds = 0;  // of all the silence that stands for missing samples

 private:
  bool decode_frame();
  void feed();
  bool skim(const av::Packet&);
  void next_frame();
  void fill_lost_end();
  void accept_frame();
  void begin_stretch(Format);
  void place(double stamp);
  void lose(const std::string& why);
  bool jump(double seconds);
  Index stamped_position(double stamp) const;
  // Moves over up to n samples of silence and of the frame, and gives them to any output.
  void take(Index n, Output*);

  const av::Library& av_;
  Demuxer demuxer_;
  std::unique_ptr<Codec> codec_;
  Frame frame_{};
  Timing timing_;
  double start_;
  double origin_ = 0;  // the stamp, in seconds, of this stretch's position 0

  // What comes next: so much silence, and then the frame's last samples.
  Index silence_ = 0, frame_left_ = 0;
  bool draining_ = false;
  bool lost_ = false;  // samples are missing here, so that any gap is real

  // While seeking.
  double skim_until_ = 0;
  bool skimming_ = false, warming_up_ = false, needs_anchor_ = false, is_uneven_ = false;
  Index packet_samples_ = 0, n_alike_ = 0;
};

}  // namespace pv::audio
