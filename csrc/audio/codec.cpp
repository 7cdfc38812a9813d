#include "audio/codec.h"

#include <cerrno>
#include <utility>
#include <vector>

#include "audio/flac_checksum.h"

namespace pv::audio {
namespace {

// FFmpeg's sample formats, in the order of AVSampleFormat.
struct FrameFormat {
  Encoding encoding;
  bool planar;
};
constexpr FrameFormat kFrameFormats[] = {
    {Encoding::u8, false},  {Encoding::s16, false}, {Encoding::s32, false}, {Encoding::f32, false},
    {Encoding::f64, false}, {Encoding::u8, true},   {Encoding::s16, true},  {Encoding::s32, true},
    {Encoding::f32, true},  {Encoding::f64, true},  {Encoding::s64, false}, {Encoding::s64, true}};

class FfmpegCodec : public Codec {
 public:
  FfmpegCodec(const av::Library& library, const Demuxer& demuxer, const av::Named* codec)
      : av_(library),
        demuxer_(demuxer),
        context_(av_.avcodec_alloc_context3(codec), av_.avcodec_free_context),
        frame_(av_.av_frame_alloc(), av_.av_frame_free),
        is_flac_(demuxer.facts.codec == "flac") {
    int status = av_.avcodec_parameters_to_context(context_, demuxer.stream().codecpar);
    av_.packet_time_base(context_) = demuxer.stream().time_base;
    if (status >= 0) status = av_.avcodec_open2(context_, codec, nullptr);
    if (status < 0) refuse("is not audio that can be read (", av_.describe(status), ")");
  }

  int send(const av::Packet* packet) override {
    // A damaged frame would be decoded to noise. FFmpeg decides, as a tag may follow a good one.
    if (is_flac_ && packet && !passes_flac_checksum(packet->data, packet->size))
      av_.av_opt_set(context_, "err_detect", "crccheck+explode", 0);
    return av_.avcodec_send_packet(context_, packet);
  }

  int receive(Frame& frame) override {
    const int status = av_.avcodec_receive_frame(context_, frame_);
    if (status < 0) return status;
    const Format format{av_.sample_rate(context_), av_.channels(context_)};
    check_format(format);
    const auto kind = static_cast<std::size_t>(frame_->format);
    require(kind < std::size(kFrameFormats), "has samples of an unknown type");
    const auto [encoding, planar] = kFrameFormats[kind];
    const Index n = frame_->nb_samples, n_planes = planar ? format.channels : 1;
    const Index plane_bytes = n * format.channels / n_planes * bytes_per_value(encoding);
    const bool has_planes =
        frame_->extended_data != frame_->data || (n_planes <= 8 && frame_->data[n_planes - 1]);
    require(has_planes && plane_bytes <= frame_->linesize[0],
            "is damaged: a frame does not have the channels of its stream");
    frame.stored = {frame_->extended_data, planar, {encoding, false}, format.channels};
    frame.sr = format.sr;
    frame.first = 0;
    frame.n = n;
    frame.stamp = demuxer_.seconds(frame_->pts);
    return 0;
  }

  void flush() override { av_.avcodec_flush_buffers(context_); }

 private:
  const av::Library& av_;
  const Demuxer& demuxer_;
  av::Owned<av::CodecContext> context_;
  av::Owned<av::Frame> frame_;
  bool is_flac_;
};

// Opus can be decoded straight to the rate that it was made from, in much less time than to 48 kHz.
// FFmpeg has the library for it, but only ever asks that for 48 kHz.
class OpusCodec : public Codec {
 public:
  OpusCodec(const av::Library& library, const Demuxer& demuxer, const OpusHeader& header)
      : av_(library),
        demuxer_(demuxer),
        format_{header.sr, header.channels},
        state_(av_.opus_decoder_create(header.sr, header.channels, nullptr),
               av_.opus_decoder_destroy),
        samples_(header.sr * kLongestPacketMs / 1000 * header.channels),
        to_skip_(at_our_rate(header.pre_skip)) {
    if (!state_) throw std::bad_alloc();
    av_.opus_decoder_ctl(state_.get(), av::kOpusSetGain, header.gain);
  }

  int send(const av::Packet* packet) override {
    is_draining_ = !packet;
    if (!packet) return 0;
    const Index n = av_.opus_decode_float(state_.get(), packet->data, packet->size, samples_.data(),
                                          samples_.size() / format_.channels, 0);
    if (n < 0) return av::kInvalidData;
    Index padding = 0;
    std::size_t size = 0;
    const Byte* trim = av_.av_packet_get_side_data(packet, av::kSamplesToSkip, &size);
    if (trim && size >= 8) {
      to_skip_ = std::max(to_skip_, at_our_rate(little_endian(trim, 4)));
      padding = at_our_rate(little_endian(trim + 4, 4));
    }
    const Index skipped = std::min(to_skip_, n);
    to_skip_ -= skipped;
    ready_.stored = {&plane_, false, {Encoding::f32, false}, format_.channels};
    ready_.sr = format_.sr;
    ready_.first = skipped;
    ready_.n = std::max<Index>(0, n - skipped - (padding <= n ? padding : 0));
    ready_.stamp = demuxer_.seconds(packet->pts) + static_cast<double>(skipped) / format_.sr;
    return 0;
  }

  int receive(Frame& frame) override {
    if (ready_.n == 0) return is_draining_ ? av::kEndOfFile : -EAGAIN;
    frame = std::exchange(ready_, {});
    return 0;
  }

  void flush() override {
    av_.opus_decoder_ctl(state_.get(), av::kOpusReset);
    ready_ = {};
    is_draining_ = false;
  }

 private:
  static constexpr Index kLongestPacketMs = 120;

  Index at_our_rate(Index n) const { return n * format_.sr / kOpusRate; }

  const av::Library& av_;
  const Demuxer& demuxer_;
  Format format_;
  std::unique_ptr<av::OpusDecoder, void (*)(av::OpusDecoder*)> state_;
  std::vector<float> samples_;
  const Byte* plane_ = reinterpret_cast<const Byte*>(samples_.data());
  Index to_skip_;
  Frame ready_{};
  bool is_draining_ = false;
};

}  // namespace

std::unique_ptr<Codec> open_codec(const av::Library& library, const Demuxer& demuxer) {
  const OpusHeader& opus = demuxer.opus;
  if (library.has_opus && opus.is_plain && opus.sr < kOpusRate)
    return std::make_unique<OpusCodec>(library, demuxer, opus);
  const av::Named* codec = library.avcodec_find_decoder(demuxer.stream().codecpar->codec_id);
  require(codec, "is in an audio codec that FFmpeg cannot decode");
  return std::make_unique<FfmpegCodec>(library, demuxer, codec);
}

}  // namespace pv::audio
