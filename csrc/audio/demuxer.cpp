#include "audio/demuxer.h"

#include <cerrno>
#include <cstdio>
#include <limits>
#include <utility>

namespace pv::audio {
namespace {

constexpr int kBufferBytes = 1 << 15;
constexpr Index kPacketsPerCheck = 1 << 14;
// A broadcast stamps only the first of a group of packets.
constexpr std::size_t kPacketsOfOneStamp = 64;
constexpr Index kPageHeaderBytes = 27;
constexpr Index kLongestOggPacket = 8192;  // in samples

}  // namespace

Demuxer::Input::Input(const av::Library& library, const Source& source)
    : library(library), source(source) {
  void* const buffer = library.av_malloc(kBufferBytes);
  context = buffer ? library.avio_alloc_context(buffer, kBufferBytes, 0, this, read, nullptr, seek)
                   : nullptr;
  if (!context) {
    library.av_free(buffer);
    throw std::bad_alloc();
  }
}

Demuxer::Input::~Input() {
  library.av_free(context->buffer);
  library.avio_context_free(&context);
}

int Demuxer::Input::read(void* opaque, Byte* to, int n) noexcept {
  Input& input = *static_cast<Input*>(opaque);
  if (input.failed) return av::kExit;
  try {
    const Index count = input.source.read(input.position, to, n);
    input.position += count;
    return count > 0 ? static_cast<int>(count) : av::kEndOfFile;
  } catch (const std::exception&) {
    input.failed = true;
    return av::kExit;
  }
}

std::int64_t Demuxer::Input::seek(void* opaque, std::int64_t offset, int whence) noexcept {
  Input& input = *static_cast<Input*>(opaque);
  if (whence & av::kSeekSize) return input.source.size;
  // FFmpeg has turned other kinds of seek into this one.
  if ((whence & 3) != SEEK_SET || offset < 0) return -EINVAL;
  return input.position = offset;
}

void Demuxer::Input::check() const {
  if (failed) throw Error(Status::interrupted, "the file could not be read");
}

Demuxer::Demuxer(const av::Library& library, const Source& source, const TrackChoice& choice)
    : av_(library),
      input_(library, source),
      file_(av_.avformat_alloc_context(), av_.avformat_close_input),
      packet_(new_packet()) {
  file_->pb = input_.context;
  // A playlist, whatever its name, would otherwise make FFmpeg open other files or URLs.
  if (av_.av_opt_set(file_, "protocol_whitelist", "none", 0) < 0) throw std::bad_alloc();
  // FFmpeg would search the first seconds of plain samples for a disguised DTS stream.
  if (choice.demuxer == "w64") av_.av_opt_set(file_, "max_probe_packets", "1", 0);
  const av::Named* known =
      choice.demuxer.empty() ? nullptr : av_.av_find_input_format(choice.demuxer.c_str());
  const int status = av_.avformat_open_input(file_.address(), choice.name.c_str(), known, nullptr);
  input_.check();
  if (status < 0) refuse("is not audio that can be read (", av_.describe(status), ")");

  if (choice.to_the_end) av_.av_opt_set(file_, "ignore_length", "1", av::kSearchChildren);
  facts.container = file_->iformat->name;
  // Read before FFmpeg guesses one from the bit rate.
  const av::Stream* from_header = find_track(choice.track);
  if (from_header && from_header->duration > 0 && from_header->time_base.den > 0) {
    const av::Rational tick = from_header->time_base;
    facts.stated_seconds = static_cast<double>(from_header->duration) * tick.num / tick.den;
  } else if (file_->nb_streams == 1 && file_->duration > 0) {
    facts.stated_seconds = file_->duration * av::kSecondsPerTick;
  }
  if (!known) av_.avformat_find_stream_info(file_, nullptr);
  input_.check();

  find_first_packet(choice.track);
  require(facts.n_tracks > 0, "has no audio stream");
  require(stream_, "has no track ", choice.track, "; its audio tracks are 0 to ",
          facts.n_tracks - 1);
  for (unsigned i = 0; i < file_->nb_streams; ++i)
    if (file_->streams[i] != stream_) file_->streams[i]->discard = av::kDiscardAll;

  const av::CodecParameters& codec = *stream_->codecpar;
  seconds_per_tick_ =
      static_cast<double>(stream_->time_base.num) / std::max(1, stream_->time_base.den);
  facts.codec = av_.avcodec_get_name(codec.codec_id);
  if (facts.codec == "opus") opus = read_opus_header(codec.extradata, codec.extradata_size);
  facts.first_byte = waiting_.empty() ? -1 : (*waiting_.front())->pos;
  has_pages_ = choice.first_page > 0 && file_->nb_streams == 1;
  page_start_ = choice.first_page;
}

Demuxer::Packet Demuxer::new_packet() const {
  return std::make_unique<av::Owned<av::Packet>>(av_.av_packet_alloc(), av_.av_packet_free);
}

av::Stream* Demuxer::find_track(Index track) {
  av::Stream* found = nullptr;
  facts.n_tracks = 0;
  for (unsigned i = 0; i < file_->nb_streams; ++i) {
    av::Stream* const stream = file_->streams[i];
    if (stream->codecpar->codec_type != av::kAudio) continue;
    const bool is_better =
        !found || (stream->disposition & ~found->disposition & av::kDefaultTrack) != 0;
    if (track < 0 ? is_better : track == facts.n_tracks) found = stream;
    ++facts.n_tracks;
  }
  return found;
}

// Some containers name a track only at its first packet, which may come after minutes of video.
void Demuxer::find_first_packet(Index track) {
  facts.earliest = std::numeric_limits<double>::infinity();
  av::Packet* const packet = *packet_;
  stream_ = find_track(track);
  while ((stream_ || file_->ctx_flags & av::kStreamsMayAppear) && read_any(packet)) {
    const av::Rational tick = file_->streams[packet->stream_index]->time_base;
    if (packet->pts != av::kNoTime && tick.den > 0)
      facts.earliest = std::min(facts.earliest, 1.0 * packet->pts * tick.num / tick.den);
    if (!stream_) stream_ = find_track(track);
    if (stream_ && packet->stream_index == stream_->index) {
      waiting_.push_back(std::exchange(packet_, new_packet()));
      return;
    }
  }
}

bool Demuxer::read_any(av::Packet* packet) {
  if (++n_read_ % kPacketsPerCheck == 0) input_.source.check_interrupt();
  av_.av_packet_unref(packet);
  // After damage a demuxer may find its way again, or fail for ever.
  for (int attempt = 0; attempt < 64; ++attempt) {
    const int status = av_.av_read_frame(file_, packet);
    input_.check();
    if (status >= 0) return true;
    if (status == av::kEndOfFile) break;
    if (status == -ENOMEM) throw std::bad_alloc();
    if (status != -EAGAIN) loss = av_.describe(status);
  }
  return false;
}

bool Demuxer::read_ours(av::Packet* packet) {
  while (read_any(packet))
    if (packet->stream_index == stream_->index && packet->size > 0) return true;
  return false;
}

av::Packet* Demuxer::peek(std::size_t place) {
  while (waiting_.size() <= place) {
    Packet later = new_packet();
    if (!read_ours(*later)) return nullptr;
    waiting_.push_back(std::move(later));
  }
  return *waiting_[place];
}

bool Demuxer::leaps_back(double stamp, double leap) {
  for (std::size_t place = 0; place < kPacketsOfOneStamp && peek(place); ++place) {
    const double later = seconds(peek(place)->pts);
    if (std::abs(later - stamp + leap) < std::abs(leap) / 4) return true;
    if (!std::isnan(later)) stamp = later;
  }
  return false;
}

const av::Packet* Demuxer::next() {
  if (!waiting_.empty()) {
    packet_ = std::move(waiting_.front());
    waiting_.pop_front();
  } else if (!read_ours(*packet_)) {
    return nullptr;
  }
  const av::Packet* const packet = *packet_;
  const bool is_first = largest_packet_ == 0;
  if (has_pages_ && follows_lost_pages(*packet)) restamp_page(is_first);
  return packet;
}

// FFmpeg drops a damaged page without a word, which shows only as bytes that gave no packets.
bool Demuxer::follows_lost_pages(const av::Packet& packet) {
  bool lost = false;
  if (packet.pos > page_start_) {
    // A packet that spans two pages is counted with only one.
    const Index explained = page_bytes_ + kPageHeaderBytes + largest_packet_;
    lost = page_start_ >= 0 && packet.pos - page_start_ > explained;
    page_start_ = packet.pos;
    page_bytes_ = 0;
  }
  page_bytes_ += packet.size + packet.size / 255 + 1;
  largest_packet_ = std::max<Index>(largest_packet_, packet.size);
  return lost;
}

// FFmpeg also stamps the page after a hole as if there were none. Its true place is just before the
// next page.
void Demuxer::restamp_page(bool is_first_page) {
  av::Packet* const first = *packet_;
  if (first->pts == av::kNoTime) return;
  std::int64_t end = first->pts + first->duration, true_end = stream_->duration;
  if (true_end != av::kNoTime) true_end -= opus.pre_skip;
  std::size_t n_on_page = 0;
  for (; av::Packet* const later = peek(n_on_page); ++n_on_page) {
    if (later->pos > first->pos) {
      true_end = later->pts;
      break;
    }
    // Older versions stretch a file's last packet over the hole.
    if (later->duration > kLongestOggPacket) later->duration = first->duration;
    end += later->duration;
  }
  const bool starts_late = is_first_page && first->pts > 0;
  if (starts_late || (true_end != av::kNoTime && true_end > end)) loss = "pages are missing";
  if (true_end == av::kNoTime || true_end <= end) return;
  first->pts += true_end - end;
  const av::Packet* previous = first;
  for (std::size_t i = 0; i < n_on_page; ++i) {
    (*waiting_[i])->pts = previous->pts + previous->duration;
    previous = *waiting_[i];
  }
}

bool Demuxer::jump(double seconds) {
  waiting_.clear();
  page_start_ = -1;
  const auto ticks = static_cast<std::int64_t>(std::clamp(seconds / seconds_per_tick_, 0.0, 1e18));
  const int status = av_.av_seek_frame(file_, stream_->index, ticks, av::kSeekBackward);
  input_.check();
  return status >= 0;
}

}  // namespace pv::audio
