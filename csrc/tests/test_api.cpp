// Statuses, messages and the rules of the handles.
#include "support.h"

static void refused(const pv_stream_options& options, const char* words) {
  pv_stream* stream = reinterpret_cast<pv_stream*>(1);
  pv_error error;
  CHECK(pv_stream_create(&options, &stream, &error) == PV_BAD_ARGUMENT);
  CHECK(stream == nullptr && std::strstr(error.message, words));
}

static void bad_options_are_named() {
  refused(speech_options("mfcc, tonnetz"), "'tonnetz' cannot stream");
  refused(speech_options("mfc"), "no feature family 'mfc'");
  refused(speech_options(nullptr), "features is NULL");
  pv_stream_options options = speech_options("mfcc");
  options.hop_length = -3;
  refused(options, "hop_length=-3");
  options.struct_size = 0;
  refused(options, "_init macro");
  options.struct_size = sizeof options + 8;
  refused(options, "newer pyvoice.h");
}

static void an_older_struct_gets_the_later_defaults() {
  pv_stream_options options;
  std::memset(&options, 0xff, sizeof options);
  pv_stream_options_defaults(&options, offsetof(pv_stream_options, n_fft));
  CHECK(options.n_fft == -1);
  CHECK(pv_stream_n_values(open_stream(options).get()) == 128);
}

static void a_failure_takes_no_input() {
  const StreamPtr handle = open_stream(speech_options("log_mel"));
  pv_stream* stream = handle.get();
  const Samples samples = vowel(1600), expected = run_stream(stream, samples);
  Samples out(expected.size()), bad = samples;
  bad.back() = NAN;
  std::size_t n_frames = 99, n_flushed;
  CHECK(pv_stream_process(stream, samples.data(), 1, out.data(), 11, &n_frames) == PV_FLUSHED);
  CHECK(pv_stream_reset(stream) == PV_OK);
  CHECK(pv_stream_process(stream, bad.data(), 1600, out.data(), 11, &n_frames) == PV_BAD_SAMPLE);
  CHECK(pv_stream_process(stream, samples.data(), 1600, out.data(), 8, &n_frames) ==
        PV_OUTPUT_TOO_SMALL);
  CHECK(pv_stream_process(stream, nullptr, 1600, out.data(), 11, &n_frames) == PV_BAD_ARGUMENT);
  CHECK(pv_stream_process(stream, samples.data(), SIZE_MAX, out.data(), 11, &n_frames) ==
        PV_BAD_ARGUMENT);
  CHECK(pv_stream_process(nullptr, samples.data(), 1, out.data(), 11, &n_frames) ==
        PV_BAD_ARGUMENT);
  CHECK(n_frames == 0);
  CHECK(pv_stream_process(stream, samples.data(), 1600, out.data(), 11, &n_frames) == PV_OK);
  CHECK(pv_stream_flush(stream, &out[n_frames * 40], 2, &n_flushed) == PV_OK);
  CHECK(n_frames == 9 && n_flushed == 2 && out == expected);
  CHECK(pv_stream_latency(stream) == 256);

  float means[40], sum = 0;
  CHECK(pv_stream_means(stream, means, 39) == PV_OUTPUT_TOO_SMALL);
  CHECK(pv_stream_means(stream, means, 40) == PV_OK);
  for (int frame = 0; frame < 11; ++frame) sum += out[frame * 40 + 7];
  CHECK(std::abs(means[7] - sum / 11) < 1e-4);
}

static void the_extractor_checks_its_input() {
  const ExtractorPtr extractor = open_extractor();
  Samples samples = vowel(3000), out(193);
  pv_error error;
  CHECK(pv_extractor_n_values(extractor.get()) == 193);
  CHECK(pv_extract(extractor.get(), samples.data(), 3000, out.data(), 192, &error) ==
        PV_OUTPUT_TOO_SMALL);
  CHECK(pv_extract(extractor.get(), samples.data(), 0, out.data(), 193, &error) == PV_BAD_ARGUMENT);
  CHECK(pv_extract(nullptr, samples.data(), 3000, out.data(), 193, &error) == PV_BAD_ARGUMENT);
  samples[12] = INFINITY;
  CHECK(pv_extract(extractor.get(), samples.data(), 3000, out.data(), 193, &error) ==
        PV_BAD_SAMPLE);
  CHECK(std::strstr(error.message, "sample 12 is inf"));
}

int main() {
  bad_options_are_named();
  an_older_struct_gets_the_later_defaults();
  a_failure_takes_no_input();
  the_extractor_checks_its_input();
  volatile float faint = 1e-38f;
  CHECK(faint / 100 > 0);  // the floating-point mode is as it was
  CHECK(std::strstr(pv_status_message(PV_BUSY), "another thread"));
  std::printf("pyvoice %s, %s\n", pv_version(), pv_isa());
}
