// Checks, signals and handles for the tests of the C API.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <random>
#include <vector>

#include "pyvoice.h"

#define CHECK(condition) \
  ((condition)           \
       ? void()          \
       : (std::printf("%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), std::exit(1)))

constexpr double kPi = 3.141592653589793;
constexpr const char* kEveryFamily =
    "power,mel,log_mel,mfcc,chroma,contrast,pitch,rms,zcr,centroid,bandwidth,rolloff,flatness,"
    "entropy,formants,formant_bandwidths,hnr,cpps,intensity";

using Samples = std::vector<float>;
using StreamPtr = std::unique_ptr<pv_stream, decltype(&pv_stream_destroy)>;
using ExtractorPtr = std::unique_ptr<pv_extractor, decltype(&pv_extractor_destroy)>;

// Harmonics over faint noise, the same with every standard library.
inline Samples vowel(std::size_t n, double cycles_per_sample = 0.0093) {
  std::mt19937 bits(1);
  Samples samples(n);
  for (std::size_t t = 0; t < n; ++t) {
    double sum = 0.02 * (bits() / 4294967296.0 - 0.5);
    for (int k = 1; k <= 5; ++k) sum += 0.2 / k * std::sin(2 * kPi * k * cycles_per_sample * t);
    samples[t] = static_cast<float>(sum);
  }
  return samples;
}

inline pv_stream_options speech_options(const char* features) {
  pv_stream_options options;
  pv_stream_options_init(&options);
  options.sr = 16000;
  options.features = features;
  options.n_fft = 512;
  options.win_length = 400;
  options.hop_length = 160;
  options.n_mels = 40;
  return options;
}

inline StreamPtr open_stream(const pv_stream_options& options) {
  pv_stream* stream;
  CHECK(pv_stream_create(&options, &stream, nullptr) == PV_OK);
  return {stream, pv_stream_destroy};
}

inline ExtractorPtr open_extractor(const pv_extractor_options* options = nullptr) {
  pv_extractor* extractor;
  CHECK(pv_extractor_create(options, &extractor, nullptr) == PV_OK);
  return {extractor, pv_extractor_destroy};
}

inline Samples extract(const pv_extractor* extractor, const Samples& samples) {
  Samples values(pv_extractor_n_values(extractor));
  CHECK(pv_extract(extractor, samples.data(), samples.size(), values.data(), values.size(),
                   nullptr) == PV_OK);
  return values;
}

// All frames of a new signal, in chunks of next_size() samples. Each chunk and each output is a
// block of its own, of the least size allowed, so that a sanitizer sees any access beyond it.
template <class NextSize>
Samples run_stream(pv_stream* stream, const Samples& samples, NextSize next_size) {
  CHECK(pv_stream_reset(stream) == PV_OK);
  const std::size_t n_values = pv_stream_n_values(stream);
  Samples frames;
  for (std::size_t taken = 0, done = 0; !done;) {
    done = taken == samples.size();
    const std::size_t n = done ? 0 : std::min<std::size_t>(next_size(), samples.size() - taken);
    const Samples chunk(samples.begin() + taken, samples.begin() + taken + n);
    std::size_t room = pv_stream_max_frames(stream, n), n_frames;
    Samples out(room * n_values);
    CHECK((done
               ? pv_stream_flush(stream, out.data(), room, &n_frames)
               : pv_stream_process(stream, chunk.data(), n, out.data(), room, &n_frames)) == PV_OK);
    frames.insert(frames.end(), out.begin(), out.begin() + n_frames * n_values);
    taken += n;
  }
  return frames;
}

inline Samples run_stream(pv_stream* stream, const Samples& samples) {
  return run_stream(stream, samples, [&] { return samples.size(); });
}
