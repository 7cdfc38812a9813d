#include "audio/ffmpeg.h"

#include <cstddef>
#include <stdexcept>

namespace pv::audio::av {

Library::Library(void* (*find)(const char* name)) {
#define PV_FIND(name, ...)                              \
  name = reinterpret_cast<decltype(name)>(find(#name)); \
  if (!name) throw std::runtime_error("it lacks " #name);
  PV_FFMPEG_FUNCTIONS(PV_FIND)
#undef PV_FIND
#define PV_FIND(name, ...)                              \
  name = reinterpret_cast<decltype(name)>(find(#name)); \
  has_opus &= name != nullptr;
  PV_OPUS_FUNCTIONS(PV_FIND)
#undef PV_FIND
  constexpr unsigned kFormatVersionOf7 = 61;
  if (avformat_version() >> 16 < kFormatVersionOf7)
    throw std::runtime_error("it is older than 7.0");

  const Owned<CodecContext> codec(avcodec_alloc_context3(nullptr), avcodec_free_context);
  rate_offset_ = offset_of(codec, "ar");
  layout_offset_ = offset_of(codec, "ch_layout");
  time_base_offset_ = offset_of(codec, "pkt_timebase");
  if (!has_our_layout()) throw std::runtime_error("its structures have changed");
}

int Library::offset_of(void* object, const char* option) const {
  const Option* found = av_opt_find(object, option, nullptr, 0, 0);
  if (!found) throw std::runtime_error(std::string("it lacks the option ") + option);
  return found->offset;
}

// New objects have known values, which are found only if the fields are where we expect them.
bool Library::has_our_layout() const {
  const Owned<Frame> frame(av_frame_alloc(), av_frame_free);
  if (frame->extended_data != frame->data || frame->format != -1 || frame->pts != kNoTime)
    return false;
  const Owned<Packet> packet(av_packet_alloc(), av_packet_free);
  if (packet->pts != kNoTime || packet->dts != kNoTime || packet->pos != -1) return false;

  const Owned<FormatContext> file(avformat_alloc_context(), avformat_close_input);
  Stream* const stream = avformat_new_stream(file, nullptr);
  if (!stream) throw std::bad_alloc();
  return file->nb_streams == 1 && file->streams[0] == stream &&
         offset_of(stream, "disposition") == offsetof(Stream, disposition) &&
         stream->start_time == kNoTime && stream->duration == kNoTime &&
         stream->codecpar->codec_type == -1;
}

std::string Library::describe(int error) const {
  char text[128] = "";
  av_strerror(error, text, sizeof text);
  return text;
}

}  // namespace pv::audio::av
