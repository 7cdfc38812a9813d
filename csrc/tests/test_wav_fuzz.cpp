// Writes WAV files of every kind, which must read back, and damages them, which must not crash.
// Usage: test_wav_fuzz [ROUNDS [SEED]]
#include <string>

#include "audio/wav.h"
#include "base/dispatch.h"
#include "support.h"

using namespace pv;
using namespace pv::audio;

namespace {

using Bytes = std::vector<Byte>;
std::mt19937_64 bits;

Index below(Index n) { return static_cast<Index>(bits() % n); }

struct Wav {
  Bytes bytes;
  bool big_endian;
  Index channels, n_samples;
  std::vector<double> values;  // interleaved

  void add(const std::string& text) {
    for (const char letter : text) bytes.push_back(letter);
  }
  void add(std::uint64_t number, Index width) {
    for (Index i = 0; i < width; ++i)
      bytes.push_back(number >> 8 * (big_endian ? width - 1 - i : i));
  }
};

void add_sample(Wav& wav, bool is_float, Index width) {
  // Eight bits are exact in every type.
  const Index step = below(256) - 128;
  const double value = step / 128.0;
  wav.values.push_back(value);
  if (!is_float) wav.add(width == 1 ? step + 128 : std::uint64_t(step) << 8 * (width - 1), width);
  else if (width == 4) wav.add(__builtin_bit_cast(std::uint32_t, static_cast<float>(value)), 4);
  else wav.add(__builtin_bit_cast(std::uint64_t, value), 8);
}

Wav random_wav() {
  Wav wav{{}, below(2) == 0, 1 + below(below(3) ? 2 : 11), 1 + below(below(8) ? 70 : 3000), {}};
  const bool is_float = below(3) == 0, is_extensible = below(3) == 0;
  const Index width = is_float ? 4 << below(2) : 1 + below(4), tag = is_float ? 3 : 1;
  const Index frame = width * wav.channels, size = frame * wav.n_samples;
  wav.add(wav.big_endian ? "RIFX" : "RIFF");
  wav.add(size + 36, 4);
  wav.add("WAVE");
  if (below(2)) {
    const Index junk = below(9);
    wav.add("JUNK");
    wav.add(junk, 4);
    wav.bytes.resize(wav.bytes.size() + junk + junk % 2);
  }
  wav.add("fmt ");
  wav.add(is_extensible ? 40 : 16, 4);
  wav.add(is_extensible ? 0xfffe : tag, 2);
  wav.add(wav.channels, 2);
  wav.add(16000, 4);
  wav.add(16000 * frame, 4);
  wav.add(frame, 2);
  wav.add(8 * width, 2);
  if (is_extensible) {
    wav.add(22, 8);
    wav.add(tag, 4);
    wav.bytes.resize(wav.bytes.size() + 12);
  }
  wav.add("data");
  wav.add(size, 4);
  for (Index i = 0; i < wav.n_samples * wav.channels; ++i) add_sample(wav, is_float, width);
  return wav;
}

void damage(Bytes& bytes) {
  const char* const names[] = {"RF64", "ds64", "data", "fmt ", "LIST", "RIFF", "WAVE"};
  for (Index n = 1 + below(4); n > 0 && bytes.size() > 8; --n) {
    const Index size = bytes.size(), at = below(std::min<Index>(size - 4, 90));
    switch (below(6)) {
      case 0: bytes.resize(below(size)); break;
      case 1: std::memcpy(&bytes[at / 4 * 4], names[below(std::size(names))], 4); break;
      case 2: std::memset(&bytes[at], below(2) ? 0xff : 0, 1 + below(4)); break;
      case 3: {
        const Bytes copy(bytes.begin(), bytes.begin() + below(size));
        bytes.insert(bytes.end(), copy.begin(), copy.end());
        break;
      }
      default: bytes[at] = below(2) ? below(256) : below(9);
    }
  }
}

Index fetch(void* owner, Index position, Byte* to, Index n) {
  const Bytes& bytes = *static_cast<Bytes*>(owner);
  CHECK(position >= 0 && n > 0 && position + n <= static_cast<Index>(bytes.size()));
  std::memcpy(to, bytes.data() + position, n);
  return n;
}

// Every block of memory is of the least size, so that a sanitizer sees any access beyond it.
template <class T>
void read_all(Bytes bytes, const Wav* expected) {
  const Index size = bytes.size();
  const Bytes head(bytes.begin(), bytes.begin() + (below(2) ? size : below(size + 1)));
  const Source source{head.data(), static_cast<Index>(head.size()), size, fetch, &bytes, nullptr};
  PcmLayout layout;
  const bool found = find_wav_layout(source, layout);
  CHECK(found || !expected);
  if (!found) return;
  CHECK(layout.begin <= layout.end && layout.end <= size && layout.next_file < size);
  PcmReader reader(source, layout, 0);
  CHECK(!expected || reader.n_samples() == expected->n_samples);
  reader.seek(below(2) ? 0 : below(100) / 16000.0);

  const Index channels = reader.format.channels;
  while (!reader.ended) {
    const Index rows = below(2) ? 1 : channels, columns = 1 + below(below(2) ? 40 : 4000);
    const Index first = reader.position;
    std::vector<T> samples(rows * columns);
    Output out(default_kernels(), samples.data(), sizeof(T) == 8, rows, columns);
    reader.read(out);
    CHECK(out.filled() == std::min(columns, reader.n_samples() - first));
    for (Index i = 0; expected && i < out.filled(); ++i) {
      const double* frame = &expected->values[(first + i) * channels];
      T sum = 0;
      for (Index channel = 0; channel < channels; ++channel) {
        sum += frame[channel];
        CHECK(rows < channels || samples[channel * columns + i] == frame[channel]);
      }
      CHECK(rows > 1 || samples[i] == sum / channels);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const long rounds = argc > 1 ? std::atol(argv[1]) : 2000;
  bits.seed(argc > 2 ? std::atol(argv[2]) : 1);
  for (long round = 0; round < rounds; ++round) {
    const Wav wav = random_wav();
    const auto read = below(2) ? read_all<float> : read_all<double>;
    read(wav.bytes, &wav);
    for (int variant = 0; variant < 4; ++variant) {
      Bytes bytes = wav.bytes;
      damage(bytes);
      try {
        read(bytes, nullptr);
      } catch (const Error&) {
        // An unknown encoding, or an absurd rate or count of channels is refused.
      }
    }
  }
}
