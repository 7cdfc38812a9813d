// The few functions and fields of FFmpeg that decoding needs, found at run time.
//
// PyAV brings the libraries but not their headers, and its own loop makes Python objects for every
// packet. Each struct here is the start of FFmpeg's, which is the same from 7.0 to 9.1; FFmpeg
// allocates them all. The constructor checks every field that it can against the library, and
// other fields are reached through their options.
#pragma once

#include <cstdint>
#include <new>
#include <string>

namespace pv::audio::av {

constexpr std::int64_t kNoTime = INT64_MIN;
constexpr int kEndOfFile = -0x20464f45, kExit = -0x54495845, kInvalidData = -0x41444e49;
constexpr int kAudio = 1;                 // AVMEDIA_TYPE_AUDIO
constexpr int kDefaultTrack = 1;          // AV_DISPOSITION_DEFAULT
constexpr int kDiscardAll = 48;           // AVDISCARD_ALL
constexpr int kStreamsMayAppear = 1;      // AVFMTCTX_NOHEADER
constexpr int kSearchChildren = 1;        // AV_OPT_SEARCH_CHILDREN
constexpr int kCorruptPacket = 2;         // AV_PKT_FLAG_CORRUPT
constexpr int kSeekBackward = 1;          // AVSEEK_FLAG_BACKWARD
constexpr int kSeekSize = 0x10000;        // AVSEEK_SIZE
constexpr int kSamplesToSkip = 11;        // AV_PKT_DATA_SKIP_SAMPLES
constexpr double kSecondsPerTick = 1e-6;  // of a whole file's duration
constexpr int kOpusReset = 4028, kOpusSetGain = 4034;

struct Rational {
  int num, den;
};

struct Option {
  const char *name, *help;
  int offset;
};

// The start of both a demuxer and a codec.
struct Named {
  const char* name;
};

struct CodecParameters {
  int codec_type, codec_id;
  std::uint32_t codec_tag;
  std::uint8_t* extradata;
  int extradata_size;
};

struct Stream {
  const void* av_class;
  int index, id;
  CodecParameters* codecpar;
  void* priv_data;
  Rational time_base;
  std::int64_t start_time, duration, nb_frames;
  int disposition, discard;
};

struct IoContext {
  const void* av_class;
  std::uint8_t* buffer;
};

struct FormatContext {
  const void* av_class;
  const Named* iformat;
  const void *oformat, *priv_data;
  IoContext* pb;
  int ctx_flags;
  unsigned nb_streams;
  Stream** streams;
  unsigned nb_stream_groups;
  void* stream_groups;
  unsigned nb_chapters;
  void* chapters;
  char* url;
  std::int64_t start_time, duration;
};

struct Packet {
  void* buf;
  std::int64_t pts, dts;
  std::uint8_t* data;
  int size, stream_index, flags;
  void* side_data;
  int side_data_elems;
  std::int64_t duration, pos;
};

struct Frame {
  std::uint8_t* data[8];
  int linesize[8];
  std::uint8_t** extended_data;
  int width, height, nb_samples, format;
  int of_pictures[4];
  std::int64_t pts;
};

struct ChannelLayout {
  int order, nb_channels;
};

struct CodecContext;
struct OpusDecoder;

using ReadCallback = int (*)(void* opaque, std::uint8_t* to, int n);
using SeekCallback = std::int64_t (*)(void* opaque, std::int64_t offset, int whence);

// Each function's name, result and parameters.
#define PV_FFMPEG_FUNCTIONS(X)                                                                 \
  X(av_malloc, void*, std::size_t)                                                             \
  X(av_free, void, void*)                                                                      \
  X(av_strerror, int, int, char*, std::size_t)                                                 \
  X(av_opt_set, int, void*, const char*, const char*, int)                                     \
  X(av_opt_find, const Option*, void*, const char*, const char*, int, int)                     \
  X(av_frame_alloc, Frame*)                                                                    \
  X(av_frame_free, void, Frame**)                                                              \
  X(av_packet_alloc, Packet*)                                                                  \
  X(av_packet_free, void, Packet**)                                                            \
  X(av_packet_unref, void, Packet*)                                                            \
  X(av_packet_get_side_data, std::uint8_t*, const Packet*, int, std::size_t*)                  \
  X(avcodec_find_decoder, const Named*, int)                                                   \
  X(avcodec_get_name, const char*, int)                                                        \
  X(avcodec_alloc_context3, CodecContext*, const Named*)                                       \
  X(avcodec_parameters_to_context, int, CodecContext*, const CodecParameters*)                 \
  X(avcodec_open2, int, CodecContext*, const Named*, void*)                                    \
  X(avcodec_send_packet, int, CodecContext*, const Packet*)                                    \
  X(avcodec_receive_frame, int, CodecContext*, Frame*)                                         \
  X(avcodec_flush_buffers, void, CodecContext*)                                                \
  X(avcodec_free_context, void, CodecContext**)                                                \
  X(avio_alloc_context, IoContext*, void*, int, int, void*, ReadCallback, void*, SeekCallback) \
  X(avio_context_free, void, IoContext**)                                                      \
  X(av_find_input_format, const Named*, const char*)                                           \
  X(avformat_alloc_context, FormatContext*)                                                    \
  X(avformat_new_stream, Stream*, FormatContext*, const Named*)                                \
  X(avformat_open_input, int, FormatContext**, const char*, const Named*, void*)               \
  X(avformat_find_stream_info, int, FormatContext*, void*)                                     \
  X(avformat_close_input, void, FormatContext**)                                               \
  X(av_read_frame, int, FormatContext*, Packet*)                                               \
  X(av_seek_frame, int, FormatContext*, int, std::int64_t, int)                                \
  X(avformat_version, unsigned)

// Those of libopus, which FFmpeg is nearly always built with.
#define PV_OPUS_FUNCTIONS(X)                                                                   \
  X(opus_decoder_create, OpusDecoder*, std::int32_t, int, int*)                                \
  X(opus_decoder_ctl, int, OpusDecoder*, int, ...)                                             \
  X(opus_decode_float, int, OpusDecoder*, const std::uint8_t*, std::int32_t, float*, int, int) \
  X(opus_decoder_destroy, void, OpusDecoder*)

class Library {
 public:
  // `find` gives a function's address, or null. Throws if this is no FFmpeg that we can use.
  explicit Library(void* (*find)(const char* name));

#define PV_DECLARE(name, Result, ...) Result (*name)(__VA_ARGS__);
  PV_FFMPEG_FUNCTIONS(PV_DECLARE)
  PV_OPUS_FUNCTIONS(PV_DECLARE)
#undef PV_DECLARE
  bool has_opus = true;

  int& sample_rate(CodecContext* codec) const { return field<int>(codec, rate_offset_); }
  int channels(CodecContext* codec) const {
    return field<ChannelLayout>(codec, layout_offset_).nb_channels;
  }
  Rational& packet_time_base(CodecContext* codec) const {
    return field<Rational>(codec, time_base_offset_);
  }
  std::string describe(int error) const;

 private:
  template <class T>
  static T& field(CodecContext* codec, int offset) {
    return *reinterpret_cast<T*>(reinterpret_cast<char*>(codec) + offset);
  }
  int offset_of(void* object, const char* option) const;
  bool has_our_layout() const;

  int rate_offset_, layout_offset_, time_base_offset_;
};

// Frees with one of FFmpeg's functions, which take the pointer's address.
template <class T>
class Owned {
 public:
  Owned(T* value, void (*release)(T**)) : value_(value), release_(release) {
    if (!value) throw std::bad_alloc();
  }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { release_(&value_); }

  T* operator->() const { return value_; }
  operator T*() const { return value_; }
  T** address() { return &value_; }

 private:
  T* value_;
  void (*release_)(T**);
};

}  // namespace pv::audio::av
