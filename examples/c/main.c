/* Streams a rising tone in 10 ms chunks, then takes the 193 features of the whole second. */
#include <math.h>
#include <pyvoice.h>
#include <stdio.h>
#include <stdlib.h>

enum { RATE = 16000, CHUNK = 160, N_MELS = 80, N_VALUES = N_MELS + 1 };

static void check(pv_status status, const pv_error* error) {
  if (status == PV_OK) return;
  fprintf(stderr, "%s\n", error ? error->message : pv_status_message(status));
  exit(1);
}

int main(void) {
  static float audio[RATE];
  for (int i = 0; i < RATE; ++i) {
    const double t = (double)i / RATE;
    audio[i] = (float)(0.5 * sin(6.283185307179586 * (100 * t + 50 * t * t)));
  }

  pv_stream_options options;
  pv_stream_options_init(&options);
  options.sr = RATE;
  options.features = "log_mel,pitch";
  options.n_fft = 512;
  options.win_length = 400;
  options.hop_length = CHUNK;
  options.n_mels = N_MELS;
  pv_stream* stream;
  pv_error error;
  check(pv_stream_create(&options, &stream, &error), &error);

  /* This loop could be an audio callback: it neither allocates nor locks. */
  size_t total = 0, n_frames;
  for (int start = 0; start < RATE; start += CHUNK) {
    float frame[N_VALUES]; /* pv_stream_max_frames(stream, CHUNK) is 1 */
    check(pv_stream_process(stream, audio + start, CHUNK, frame, 1, &n_frames), NULL);
    if (n_frames > 0 && total++ == 50) printf("pitch at 0.5 s: %.0f Hz\n", frame[N_MELS]);
  }
  pv_stream_destroy(stream);

  pv_extractor_options recipe;
  pv_extractor_options_init(&recipe);
  recipe.sr = RATE;
  pv_extractor* extractor;
  float vector[193];
  check(pv_extractor_create(&recipe, &extractor, &error), &error);
  check(pv_extract(extractor, audio, RATE, vector, 193, &error), &error);
  pv_extractor_destroy(extractor);
  printf("pyvoice %s: %zu frames, mfcc_0 = %.1f\n", pv_version(), total, vector[0]);
  return 0;
}
