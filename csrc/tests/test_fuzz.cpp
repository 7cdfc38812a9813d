// Random options and chunk sizes: test_fuzz [rounds [seed]]. Options are refused with a message, or
// else give finite frames that do not depend on the chunks.
#include <algorithm>
#include <string>

#include "support.h"

static std::mt19937 bits;

static int below(int n) { return static_cast<int>(bits() % n); }

template <class T>
static T one_of(std::initializer_list<T> choices) {
  return choices.begin()[below(static_cast<int>(choices.size()))];
}

// Mostly `usual`, and now and then something that no caller should pass.
static int32_t maybe_wild(int usual) {
  return below(40) ? usual : one_of({0, -1, 1, 2, 3, INT32_MAX, INT32_MIN});
}
static double maybe_wild(double usual) {
  return below(40)
             ? usual
             : one_of<double>({0, -1, 1e-300, 1e-3, 1e9, 1e300, -1e300, NAN, INFINITY, -INFINITY});
}

static std::string some_families(bool whole_clip) {
  std::string list = whole_clip && below(2) ? "tonnetz" : "";
  for (const char* name : {",jitter", ",shimmer", ",voice"})
    if (whole_clip && below(4) == 0) list += name;
  for (const char* name : {"power", "mel", "log_mel", "mfcc", "chroma", "contrast", "pitch", "rms",
                           "zcr", "centroid", "bandwidth", "rolloff", "flatness", "entropy",
                           "formants", "formant_bandwidths", "hnr", "cpps", "intensity"})
    if (below(4) == 0) list += std::string(",") + name;
  return list;
}

static double some_rate() { return maybe_wild(one_of<double>({8000, 16000, 22050, 48000})); }
static int some_fft_size() {
  return maybe_wild(below(2) ? 2 + below(700) : one_of({256, 400, 512, 1024}));
}

static bool all_finite(const Samples& values) {
  return std::all_of(values.begin(), values.end(),
                     [](float value) { return std::isfinite(value); });
}

static bool accepted(pv_status status, const pv_error& error) {
  CHECK(status == PV_OK || (status == PV_BAD_ARGUMENT && error.message[0] != '\0'));
  return status == PV_OK;
}

static bool try_stream(pv_status status, pv_stream* stream, const pv_error& error) {
  if (!accepted(status, error)) return false;
  const std::size_t longest = pv_stream_max_frames(stream, 1000) > 50 ? 500 : 12000;
  const Samples samples = vowel(below(4) ? below(longest) : below(20)),
                whole = run_stream(stream, samples);
  const int most = one_of({2, 50, 700, 9000});
  CHECK(all_finite(whole));
  CHECK(run_stream(stream, samples, [=] { return below(most); }) == whole);
  pv_stream_destroy(stream);
  return true;
}

static bool fuzz_stream() {
  const std::string families = some_families(false);
  pv_stream_options o = speech_options(families.c_str());
  o.sr = some_rate();
  o.n_fft = some_fft_size();
  o.hop_length = maybe_wild(1 + below(one_of({200, 200, 6000})));
  o.win_length = maybe_wild(below(2) || o.n_fft < 1 ? 0 : 1 + below(o.n_fft));
  o.center = below(3);
  o.pad_mode = one_of({"constant", "reflect", "symmetric", "edge"});
  o.n_mels = maybe_wild(13 + below(70));
  o.htk = below(2);
  o.n_mfcc = maybe_wild(1 + below(13));
  o.n_chroma = maybe_wild(1 + below(30));
  o.n_bands = maybe_wild(1 + below(5));
  for (double* value :
       {&o.fmin, &o.fmax, &o.pitch_fmin, &o.pitch_fmax, &o.floor_db, &o.tuning, &o.pitch_lookahead})
    *value = maybe_wild(*value);
  pv_stream* stream;
  pv_error error;
  const pv_status status = pv_stream_create(&o, &stream, &error);
  return try_stream(status, stream, error);
}

static bool fuzz_fbank() {
  pv_fbank_options o;
  pv_fbank_options_init(&o);
  o.sr = some_rate();
  o.n_mels = maybe_wild(1 + below(90));
  o.frame_length_ms = 1 + below(40);
  o.frame_shift_ms = 1 + below(40);
  o.dither = below(8) == 0;
  o.window_type = one_of({"povey", "hamming", "sine", "blackman", "rectangular", "hann", "?"});
  for (int32_t* flag :
       {&o.scale_to_int16, &o.remove_dc_offset, &o.round_to_power_of_two, &o.snip_edges,
        &o.use_energy, &o.raw_energy, &o.htk_compat, &o.use_log_fbank, &o.use_power})
    *flag = below(2);
  for (double* value : {&o.frame_length_ms, &o.frame_shift_ms, &o.dither, &o.preemph_coeff,
                        &o.blackman_coeff, &o.energy_floor, &o.low_freq, &o.high_freq})
    *value = maybe_wild(*value);
  pv_stream* stream;
  pv_error error;
  const pv_status status = pv_fbank_stream_create(&o, &stream, &error);
  return try_stream(status, stream, error);
}

static bool fuzz_extractor() {
  const std::string families = some_families(true);
  pv_extractor_options o;
  pv_extractor_options_init(&o);
  o.sr = some_rate();
  o.features = families.c_str();
  o.n_fft = some_fft_size();
  o.hop_length = one_of({64, 256, 512, 640});
  o.n_bands = 1 + below(5);
  o.harmonic = below(2);
  for (int32_t* size : {&o.n_mfcc, &o.n_mels, &o.n_chroma, &o.n_bands}) *size = maybe_wild(*size);
  pv_extractor* extractor;
  pv_error error;
  if (!accepted(pv_extractor_create(&o, &extractor, &error), error)) return false;
  CHECK(all_finite(extract(extractor, vowel(1 + below(one_of({10, 9000}))))));
  pv_extractor_destroy(extractor);
  return true;
}

// Calls in any order, with samples of any size.
static void fuzz_voice(int rounds) {
  pv_voice* voice;
  pv_prediction found;
  CHECK(pv_voice_create(&voice, nullptr) == PV_OK);
  for (int round = 0; round < rounds; ++round) {
    Samples samples = vowel(below(one_of({3, 500, 500, 2500})), 0.001 * below(30));
    const float gain = maybe_wild(one_of({0.0, 1e-30, 1.0, 1e11}));
    for (float& sample : samples) sample *= gain;
    CHECK(pv_voice_process(voice, samples.data(), samples.size()) != PV_BAD_ARGUMENT);
    if (below(20) == 0) CHECK(pv_voice_flush(voice) == PV_OK);
    if (below(10) == 0) CHECK(pv_voice_reset(voice) == PV_OK);
    CHECK(pv_voice_predict(voice, &found) == PV_OK);
    CHECK(found.label == PV_NO_SPEECH || (found.p_female > 0 && found.p_female < 1));
  }
  pv_voice_destroy(voice);
}

int main(int argc, char** argv) {
  const int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  bits.seed(argc > 2 ? std::atoi(argv[2]) : 1);
  fuzz_voice(rounds);
  for (const auto fuzz : {fuzz_stream, fuzz_fbank, fuzz_extractor}) {
    int n_accepted = 0;
    for (int round = 0; round < rounds; ++round) n_accepted += fuzz();
    CHECK(n_accepted > rounds / 4 && n_accepted < rounds);
  }
}
