// The packets of one audio track, through FFmpeg.
#pragma once

#include <deque>
#include <memory>
#include <string>

#include "audio/ffmpeg.h"
#include "audio/opus_header.h"

namespace pv::audio {

struct TrackChoice {
  std::string demuxer;      // if the container is known; FFmpeg then needs no costly look at it
  std::string name;         // a name whose ending may help FFmpeg; nothing is opened by it
  Index track = -1;         // counted among the audio tracks; -1 is the file's default
  bool to_the_end = false;  // in WAV, whatever size its header states
  Index first_page = 0;     // in Ogg, where the headers end
};

struct TrackFacts {
  std::string container, codec;
  Index n_tracks;
  Index first_byte;       // of the first packet, or -1
  double stated_seconds;  // or 0
  double earliest;        // the time at which the first stream of any kind starts, or infinity
};

class Demuxer {
 public:
  Demuxer(const av::Library&, const Source&, const TrackChoice&);

  // The next packet, which lasts until the next call, or null at the end.
  const av::Packet* next();
  // Whether the stamps, which have just leapt by so many seconds to this one, soon leap back.
  bool leaps_back(double stamp, double leap);
  // Goes to a packet at or before this time stamp, if it can.
  bool jump(double seconds);

  const av::Stream& stream() const { return *stream_; }
  // Whether this is an Ogg file with no other stream.
  bool has_pages() const { return has_pages_; }
  double seconds(std::int64_t ticks) const {
    return ticks == av::kNoTime ? NAN : ticks * seconds_per_tick_;
  }

  TrackFacts facts{};
  OpusHeader opus{};
  // Why packets were lost just before the last one given, if they were.
  std::string loss;

 private:
  // FFmpeg's view of the source. It may replace the buffer, so that is freed through the context.
  struct Input {
    Input(const av::Library&, const Source&);
    Input(const Input&) = delete;
    ~Input();
    static int read(void* input, Byte* to, int n) noexcept;
    static std::int64_t seek(void* input, std::int64_t offset, int whence) noexcept;
    // Exceptions cannot pass through FFmpeg, so this follows each call into it.
    void check() const;

    const av::Library& library;
    Source source;
    Index position = 0;
    bool failed = false;
    av::IoContext* context;
  };
  using Packet = std::unique_ptr<av::Owned<av::Packet>>;

  Packet new_packet() const;
  bool read_any(av::Packet*);
  bool read_ours(av::Packet*);
  // The packet so many places after the next one, or null.
  av::Packet* peek(std::size_t place);
  av::Stream* find_track(Index track);
  void find_first_packet(Index track);
  bool follows_lost_pages(const av::Packet&);
  void restamp_page(bool is_first_page);

  const av::Library& av_;
  Input input_;
  av::Owned<av::FormatContext> file_;
  av::Stream* stream_ = nullptr;
  double seconds_per_tick_ = 0;
  Packet packet_;
  std::deque<Packet> waiting_;
  Index n_read_ = 0;

  // The Ogg page that packets last came from: where it starts, and how large they make it.
  Index page_start_ = -1, page_bytes_ = 0, largest_packet_ = 0;
  bool has_pages_ = false;
};

}  // namespace pv::audio
