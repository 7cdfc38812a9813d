/* Pushes audio into a stream 10 ms at a time, and notes how long each push takes. */
#include <pyvoice.h>
#include <time.h>

enum { CHUNK = 160, N_MELS = 80 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

pv_status time_chunks(int kaldi, const float* samples, int n_chunks, double* nanoseconds) {
  pv_fbank_options fbank;
  pv_fbank_options_init(&fbank);
  fbank.n_mels = N_MELS;
  pv_stream_options log_mel;
  pv_stream_options_init(&log_mel);
  log_mel.sr = 16000;
  log_mel.n_fft = 512;
  log_mel.win_length = 400;
  log_mel.hop_length = CHUNK;
  log_mel.n_mels = N_MELS;

  pv_stream* stream;
  pv_status status = kaldi ? pv_fbank_stream_create(&fbank, &stream, NULL)
                           : pv_stream_create(&log_mel, &stream, NULL);
  for (int i = 0; i < n_chunks && status == PV_OK; ++i) {
    float frame[N_MELS];
    size_t n_frames;
    const double start = now();
    status = pv_stream_process(stream, samples + i * CHUNK, CHUNK, frame, 1, &n_frames);
    nanoseconds[i] = now() - start;
  }
  pv_stream_destroy(stream);
  return status;
}
