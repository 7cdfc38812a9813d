#include "audio/decoder.h"

#include <cerrno>
#include <utility>

namespace pv::audio {
namespace {

// A wrong stamp must not become days of silence.
constexpr double kMostGapSamples = 1 << 30;
// Over less than this, decoding is as quick as jumping.
constexpr double kShortestJumpSeconds = 0.5;
// A leap of the stamps by more than this may be damage to one of them, rather than a gap.
constexpr double kLongLeapSeconds = 2;
constexpr int kMostFailuresInARow = 1024;

}  // namespace

Decoder::Decoder(const av::Library& library, const Source& source, const TrackChoice& choice,
                 double start)
    : av_(library),
      demuxer_(library, source, choice),
      codec_(open_codec(library, demuxer_)),
      start_(start) {
  stretch_start = start;
  next_frame();
}

void Decoder::set_timing(const Timing& timing) {
  timing_ = timing;
  if (ended) return;
  require(timing.lead * format.sr <= kMostGapSamples, "has its first sound after ", timing.lead,
          " s of silence, which is past the limit");
  silence_ = std::llround(timing.lead * format.sr);
  origin_ -= static_cast<double>(silence_) / format.sr;
}

void Decoder::lose(const std::string& why) {
  // A codec that starts in mid-stream lacks what earlier packets held.
  if (!warming_up_) note(why);
  lost_ = true;
}

// A bad packet costs only its own samples.
bool Decoder::decode_frame() {
  for (int failures = 0; failures < kMostFailuresInARow;) {
    const int status = codec_->receive(frame_);
    if (status == av::kEndOfFile || (status == -EAGAIN && draining_)) return false;
    if (status == -ENOMEM) throw std::bad_alloc();
    if (status == -EAGAIN) {
      feed();
      failures = 0;
    } else if (status < 0) {
      lose(av_.describe(status));
      ++failures;
    } else if (frame_.n > 0) {
      return true;
    }
  }
  return false;
}

void Decoder::feed() {
  const av::Packet* packet;
  do {
    packet = demuxer_.next();
    if (!demuxer_.loss.empty()) lose(demuxer_.loss);
    demuxer_.loss.clear();
  } while (packet && skim(*packet));
  skimming_ = false;
  draining_ = !packet;
  const int status = codec_->send(packet);
  if (status < 0 && packet) lose(av_.describe(status));
}

// Counts a packet instead of decoding it, if its length is sure and a seek goes far past it.
bool Decoder::skim(const av::Packet& packet) {
  if (skim_until_ <= 0 || n_alike_ < 3 || packet.pts == av::kNoTime) return false;
  const double seconds = static_cast<double>(packet_samples_) / format.sr;
  const double stamped = stretch_start + demuxer_.seconds(packet.pts) - origin_;
  const double counted = stretch_start + static_cast<double>(position) / format.sr;
  if (std::max(stamped, counted) + seconds > skim_until_) return false;
  const bool is_usual =
      std::abs(demuxer_.seconds(packet.duration) - seconds) <= demuxer_.seconds(1);
  if (!is_usual || packet.flags & av::kCorruptPacket ||
      av_.av_packet_get_side_data(&packet, av::kSamplesToSkip, nullptr))
    return false;

  if (!skimming_) {
    // The decoder may still hold a few samples.
    codec_->send(nullptr);
    while (codec_->receive(frame_) >= 0) position += frame_.n;
    codec_->flush();
    skimming_ = warming_up_ = true;
  }
  place(demuxer_.seconds(packet.pts));
  position += silence_ + packet_samples_;
  silence_ = 0;
  return true;
}

void Decoder::next_frame() {
  ended = !decode_frame();
  if (!ended) return accept_frame();
  if (timing_.last_count > 0 && demuxer_.has_pages()) fill_lost_end();
}

void Decoder::fill_lost_end() {
  if (problem.empty() && !timing_.ends_badly) return;
  const OpusHeader& opus = demuxer_.opus;
  const Index count = std::exchange(timing_.last_count, 0) - opus.pre_skip;
  const double end = static_cast<double>(count) / (opus.sr ? kOpusRate : format.sr);
  const double missing = (end - origin_) * format.sr - position;
  if (missing < 1 || missing > kMostGapSamples) return;
  silence_ = std::llround(missing);
  ended = false;
}

void Decoder::accept_frame() {
  const Format found{frame_.sr, frame_.stored.channels};
  if (format.sr == 0) {
    format = found;
    origin_ = first_stamp = std::isnan(frame_.stamp) ? 0 : frame_.stamp;
    lost_ = false;
  } else {
    if (found != format) begin_stretch(found);
    place(frame_.stamp);
  }
  n_alike_ = frame_.n == packet_samples_ ? n_alike_ + 1 : 1;
  frame_left_ = packet_samples_ = frame_.n;
}

void Decoder::begin_stretch(Format next) {
  const double seconds = static_cast<double>(position) / format.sr;
  stretch_start += seconds;
  origin_ += seconds;
  position = 0;
  format = next;
  timing_.jumps_until = 0;
}

Index Decoder::stamped_position(double stamp) const {
  return std::llround(std::clamp((stamp - origin_) * format.sr, -1e18, 1e18));
}

// Fits the samples that have this stamp, and follow those so far, into the time line.
void Decoder::place(double stamp) {
  if (std::isnan(stamp)) return;
  // Some versions of FFmpeg stamp a few Vorbis frames late, so the earliest stamp is the true one.
  const bool is_truer =
      warming_up_ && stamped_position(stamp) < position && facts().codec == "vorbis";
  if (needs_anchor_ || is_truer) position = stamped_position(stamp);
  const Index gap = stamped_position(stamp) - position;
  const double seconds = static_cast<double>(gap) / format.sr;
  is_uneven_ |= gap != 0;
  if (std::abs(seconds) > kLongLeapSeconds && demuxer_.leaps_back(stamp, seconds))
    return note("a time stamp is wrong");
  if (seconds > timing_.tolerance || (lost_ && gap > 0)) {
    silence_ = gap;
    gap_seconds += seconds;
    require(gap_seconds * format.sr <= kMostGapSamples, "has gaps of ", gap_seconds,
            " s in its time stamps, which is past the limit");
  } else if (-seconds > std::max(timing_.tolerance, 0.1)) {
    // The clock has started again, as in files joined end to end.
    origin_ += seconds;
    timing_.jumps_until = 0;
  }
  lost_ = needs_anchor_ = false;
}

void Decoder::take(Index n, Output* out) {
  const Index silent = std::min(n, silence_), heard = std::min(n - silent, frame_left_);
  if (out && silent) out->append_silence(silent);
  if (out && heard) out->append(frame_.stored, frame_.first + frame_.n - frame_left_, heard);
  silence_ -= silent;
  frame_left_ -= heard;
  position += silent + heard;
  if (silence_ + frame_left_ == 0) next_frame();
}

void Decoder::read(Output& out) {
  const double stretch = stretch_start;
  while (out.room() > 0 && !ended && stretch_start == stretch) take(out.room(), &out);
}

bool Decoder::jump(double seconds) {
  if (!demuxer_.jump(origin_ + seconds - stretch_start)) return false;
  codec_->flush();
  silence_ = frame_left_ = 0;
  draining_ = is_uneven_ = false;
  warming_up_ = needs_anchor_ = true;
  next_frame();
  return !ended && !needs_anchor_ && timing_.jumps_until > 0;
}

bool Decoder::seek(double seconds) {
  if (format.sr == 0) return true;
  const double early = std::min(seconds, start_ + timing_.jumps_until) - timing_.pre_roll;
  const bool is_far = position_at(early - kShortestJumpSeconds) > position;
  const bool is_behind = position_at(seconds) < position;
  const bool jumps = (is_far || is_behind) && early > start_ + timing_.lead + kShortestJumpSeconds;
  if (jumps) {
    if (!jump(early)) return false;
    if (position > position_at(early + timing_.pre_roll / 2)) return false;
  } else if (is_behind) {
    return false;
  }
  skim_until_ = timing_.skims ? seconds - timing_.pre_roll : 0;
  while (!ended && position < position_at(seconds)) take(position_at(seconds) - position, nullptr);
  skim_until_ = 0;
  warming_up_ = false;
  // Stamps that were rounded, as when a file is copied to another container, do not count samples.
  return !(jumps && timing_.may_be_rounded && is_uneven_);
}

}  // namespace pv::audio
