#include "audio/wav.h"

#include <optional>

namespace pv::audio {
namespace {

constexpr Index kFileHeader = 12, kChunkHeader = 8;
constexpr int kMostChunks = 1 << 16;

// The first bytes at some place in a file, with zeros past its end.
class Fields {
 public:
  Fields(const Source& source, Index position, bool big_endian) : big_endian_(big_endian) {
    source.read(position, bytes_, sizeof bytes_);
  }

  bool has(const char* text, int at = 0) const {
    return std::memcmp(bytes_ + at, text, std::strlen(text)) == 0;
  }

  Index number(int at, int width) const {
    std::uint64_t value = 0;
    for (int i = 0; i < width; ++i)
      value = value << 8 | bytes_[at + (big_endian_ ? i : width - 1 - i)];
    return static_cast<Index>(std::min(value, std::uint64_t{1} << 60));
  }

  Index chunk_size() const { return number(4, 4); }

  bool names_a_chunk() const {
    return std::all_of(bytes_, bytes_ + 4,
                       [](Byte letter) { return letter >= ' ' && letter <= '~'; });
  }

  bool starts_a_wav() const {
    return (has("RIFF") || has("RIFX") || has("RF64") || has("BW64")) && has("WAVE", 8);
  }

 private:
  Byte bytes_[48] = {};
  bool big_endian_;
};

std::optional<Encoding> encoding_of(Index tag, Index width) {
  constexpr Index kIntegers = 1, kFloats = 3, kALaw = 6, kMuLaw = 7;
  if (tag == kIntegers && width == 1) return Encoding::u8;
  if (tag == kIntegers && width == 2) return Encoding::s16;
  if (tag == kIntegers && width == 3) return Encoding::s24;
  if (tag == kIntegers && width == 4) return Encoding::s32;
  if (tag == kIntegers && width == 8) return Encoding::s64;
  if (tag == kFloats && width == 4) return Encoding::f32;
  if (tag == kFloats && width == 8) return Encoding::f64;
  if (tag == kALaw && width == 1) return Encoding::a_law;
  if (tag == kMuLaw && width == 1) return Encoding::mu_law;
  return std::nullopt;
}

void read_format(const Fields& chunk, PcmLayout& layout) {
  constexpr Index kExtensible = 0xfffe;
  if (chunk.chunk_size() < 16) return;
  Index tag = chunk.number(8, 2);
  if (tag == kExtensible && chunk.chunk_size() >= 40) {
    // Big-endian writers swap either the first two bytes of the subformat or the first four.
    tag = std::max(chunk.number(32, 2), chunk.number(34, 2));
  }
  const Index channels = chunk.number(10, 2), frame_bytes = chunk.number(20, 2);
  const Index width = (chunk.number(22, 2) + 7) / 8;
  // 24 bits in four bytes mean different things to different writers, which FFmpeg tells apart.
  if (width == 3 && frame_bytes == 4 * channels) return;
  const std::optional<Encoding> encoding = encoding_of(tag, width);
  if (!encoding) return;
  layout.format = {chunk.number(12, 4), channels};
  layout.type.encoding = *encoding;
}

// What writers put in a header that they cannot come back to: about 2 GB, 4 GB or all there is.
bool is_placeholder(Index size) {
  constexpr Index k2GB = Index{1} << 31, kNear = Index{1} << 24;
  return std::abs(size - k2GB) < kNear || (size > 2 * k2GB - kNear && size < 2 * k2GB) ||
         size >= Index{1} << 60;
}

// A chunk that fits in the file, or a tag that is no chunk, whole or not. Samples are neither.
bool is_metadata(const Source& source, Index position, bool big_endian) {
  const Fields next(source, position, big_endian);
  const Index room = source.size - position;
  if (next.has("ID3") || next.has("APETAGEX") || (next.has("TAG") && room == 128)) return true;
  if (next.has("LIST") || next.has("id3 ") || next.starts_a_wav()) return true;
  if (!next.names_a_chunk() || kChunkHeader + next.chunk_size() > room) return false;
  // Samples can look like one chunk by chance, but hardly like one that another follows.
  const Index end = position + kChunkHeader + next.chunk_size();
  return source.size - end < kChunkHeader || Fields(source, end, big_endian).names_a_chunk() ||
         Fields(source, end + 1, big_endian).names_a_chunk();
}

// Some programs pad a file with zeros to a whole block of the disk.
bool is_padding(const Source& source, Index position) {
  Byte rest[4096];
  if (source.size - position > Index{sizeof rest}) return false;
  const Index n = source.read(position, rest, sizeof rest);
  return n < kChunkHeader || std::all_of(rest, rest + n, [](Byte value) { return value == 0; });
}

// A recorder that dies leaves samples after those that its header counts. Then the header says that
// the file ends with them, and no metadata follows.
void find_end(const Source& source, Index stated_size, Index file_end, PcmLayout& layout) {
  const Index stated_end = layout.begin + stated_size, padded_end = stated_end + stated_size % 2;
  layout.end = std::min(stated_end, source.size);
  layout.stated_end = is_placeholder(stated_size) ? layout.end : stated_end;
  if (stated_end >= source.size) return;
  const bool big_endian = layout.type.big_endian;
  for (const Index next : {file_end, padded_end})
    if (next >= stated_end && Fields(source, next, big_endian).starts_a_wav())
      layout.next_file = next;
  const bool counts_more = stated_size > 0 && file_end > padded_end + kChunkHeader &&
                           file_end <= source.size &&
                           Fields(source, padded_end, big_endian).names_a_chunk();
  const bool is_finished = counts_more || is_padding(source, stated_end) ||
                           is_metadata(source, padded_end, big_endian) ||
                           is_metadata(source, stated_end, big_endian);
  if (!is_finished && !layout.next_file) layout.end = layout.stated_end = source.size;
}

}  // namespace

bool find_wav_layout(const Source& source, PcmLayout& layout) {
  if (!Fields(source, 0, false).starts_a_wav()) return false;
  const bool big_endian = Fields(source, 0, false).has("RIFX");
  Index file_end = kChunkHeader + Fields(source, 0, big_endian).chunk_size();
  std::optional<Index> large_size;
  bool has_format = false;
  layout = {};
  layout.type.big_endian = big_endian;
  Index position = kFileHeader;
  for (int n = 0; n < kMostChunks && position + kChunkHeader <= source.size; ++n) {
    const Fields chunk(source, position, big_endian);
    position += kChunkHeader;
    if (chunk.has("data")) {
      layout.begin = position;
      if (has_format) find_end(source, large_size.value_or(chunk.chunk_size()), file_end, layout);
      return has_format;
    }
    if (chunk.has("fmt ") && !has_format) {
      read_format(chunk, layout);
      has_format = true;
    } else if (chunk.has("ds64")) {
      file_end = kChunkHeader + chunk.number(8, 8);
      large_size = chunk.number(16, 8);
    }
    position += chunk.chunk_size();
    // A chunk of odd size is padded with a zero, which some writers leave out.
    if (chunk.chunk_size() % 2 && Fields(source, position, big_endian).number(0, 1) == 0)
      ++position;
  }
  return false;
}

}  // namespace pv::audio
