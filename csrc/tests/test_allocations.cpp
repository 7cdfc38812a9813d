// Once a stream exists, it takes nothing from the heap.
#include "counted_heap.h"
#include "support.h"

static void never_allocates(pv_stream* stream) {
  const Samples samples = vowel(9000), bad(10, NAN);
  const std::vector<int16_t> integers(9000, 1234);
  const std::size_t room = pv_stream_max_frames(stream, 9000);
  Samples out(room * pv_stream_n_values(stream));
  std::size_t n_frames, total = 0;

  const long before = n_allocations;
  for (int signal = 0; signal < 2; ++signal) {
    for (const std::size_t n : {0, 1, 160, 160, 9000, 7, 9000}) {
      CHECK(pv_stream_process(stream, samples.data(), n, out.data(), room, &n_frames) == PV_OK);
      CHECK(pv_stream_process_int16(stream, integers.data(), n, out.data(), room, &n_frames) ==
            PV_OK);
      total += n_frames;
    }
    CHECK(pv_stream_process(stream, bad.data(), 10, out.data(), room, &n_frames) == PV_BAD_SAMPLE);
    CHECK(pv_stream_process(stream, samples.data(), 9000, out.data(), 0, &n_frames) ==
          PV_OUTPUT_TOO_SMALL);
    CHECK(pv_stream_means(stream, out.data(), out.size()) == PV_OK);
    CHECK(pv_stream_flush(stream, out.data(), room, &n_frames) == PV_OK);
    CHECK(pv_stream_reset(stream) == PV_OK);
  }
  CHECK(n_allocations == before && total > 200);
}

static void a_voice_never_allocates() {
  const Samples samples = vowel(3000);
  pv_voice* voice;
  pv_prediction found;
  CHECK(pv_voice_create(&voice, nullptr) == PV_OK);
  const long before = n_allocations;
  CHECK(pv_voice_process(voice, samples.data(), samples.size()) == PV_OK);
  CHECK(pv_voice_flush(voice) == PV_OK && pv_voice_predict(voice, &found) == PV_OK);
  CHECK(pv_voice_reset(voice) == PV_OK && n_allocations == before);
  pv_voice_destroy(voice);
}

int main() {
  a_voice_never_allocates();
  pv_stream_options options = speech_options(kEveryFamily);
  for (const int n_fft : {512, 551}) {
    options.n_fft = n_fft;
    const long before = n_allocations;
    const StreamPtr stream = open_stream(options);
    CHECK(n_allocations > before + 20);  // so the counter does see the library
    never_allocates(stream.get());
  }

  pv_fbank_options fbank;
  pv_fbank_options_init(&fbank);
  fbank.dither = fbank.use_energy = 1;
  pv_stream* stream;
  CHECK(pv_fbank_stream_create(&fbank, &stream, nullptr) == PV_OK);
  never_allocates(stream);
  pv_stream_destroy(stream);
}
