/* pyvoice: speech features from C.
 *
 * Audio is one channel, from -1 to 1 or as 16-bit integers, at the rate that its handle was
 * created for; nothing is resampled. No function prints, throws or starts a thread.
 *
 * Fill an options struct with its _init macro, then change the fields you need. Later versions only
 * add fields at the end, and give them their defaults for a program built against this header.
 */
#ifndef PYVOICE_H
#define PYVOICE_H

#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define PV_API __attribute__((visibility("default")))
#elif defined(pyvoice_EXPORTS)
#define PV_API __declspec(dllexport)
#else
#define PV_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pv_status {
  PV_OK = 0,
  PV_BAD_ARGUMENT = 1,
  PV_BAD_SAMPLE = 2, /* NaN, infinite, or beyond 1e12 */
  PV_OUTPUT_TOO_SMALL = 3,
  PV_FLUSHED = 4,
  PV_BUSY = 5,
  PV_OUT_OF_MEMORY = 6
} pv_status;

/* Receives the details of a failure, such as the value at fault. Any pv_error* may be NULL. */
typedef struct pv_error {
  char message[256];
} pv_error;

PV_API const char* pv_version(void);
PV_API const char* pv_status_message(pv_status status);
/* The instruction set that new handles use, or NULL if PYVOICE_ISA names one that is missing. */
PV_API const char* pv_isa(void);

/* ---- Streams: frames of audio that arrives in chunks. One thread uses a stream at a time. */

typedef struct pv_stream pv_stream;

/* As pyvoice.Stream in Python. */
typedef struct pv_stream_options {
  size_t struct_size;
  double sr;              /* 22050 */
  const char* features;   /* "log_mel"; several are separated by commas */
  int32_t n_fft;          /* 2048 */
  int32_t hop_length;     /* 512 */
  int32_t win_length;     /* 0 for n_fft */
  int32_t center;         /* 1 */
  const float* window;    /* win_length values, or NULL for a periodic Hann window */
  const char* pad_mode;   /* "constant" */
  int32_t n_mels;         /* 128 */
  int32_t htk;            /* 0 */
  double fmin;            /* 0 */
  double fmax;            /* 0 for sr / 2 */
  int32_t n_mfcc;         /* 20 */
  int32_t n_chroma;       /* 12 */
  int32_t n_bands;        /* 6 */
  double pitch_fmin;      /* 65 */
  double pitch_fmax;      /* 1000 */
  double floor_db;        /* -100 */
  double tuning;          /* 0 */
  double pitch_lookahead; /* 0.1: the seconds heard before a frame's pitch is settled */
} pv_stream_options;

/* As pyvoice.speech.FbankStream: Kaldi's front end. */
typedef struct pv_fbank_options {
  size_t struct_size;
  double sr;                     /* 16000 */
  int32_t n_mels;                /* 23 */
  int32_t scale_to_int16;        /* 1 */
  double frame_length_ms;        /* 25 */
  double frame_shift_ms;         /* 10 */
  double dither;                 /* 0 */
  double preemph_coeff;          /* 0.97 */
  const char* window_type;       /* "povey" */
  int32_t remove_dc_offset;      /* 1 */
  int32_t round_to_power_of_two; /* 1 */
  int32_t snip_edges;            /* 1 */
  int32_t use_energy;            /* 0 */
  int32_t raw_energy;            /* 1 */
  int32_t htk_compat;            /* 0 */
  int32_t use_log_fbank;         /* 1 */
  int32_t use_power;             /* 1 */
  double blackman_coeff;         /* 0.42 */
  double energy_floor;           /* 0 */
  double low_freq;               /* 20 */
  double high_freq;              /* 0; if not positive, counted down from Nyquist */
} pv_fbank_options;

PV_API void pv_stream_options_defaults(pv_stream_options* options, size_t struct_size);
PV_API void pv_fbank_options_defaults(pv_fbank_options* options, size_t struct_size);
#define pv_stream_options_init(options) pv_stream_options_defaults(options, sizeof *(options))
#define pv_fbank_options_init(options) pv_fbank_options_defaults(options, sizeof *(options))

/* NULL options are the defaults. Nothing that they point to is kept. */
PV_API pv_status pv_stream_create(const pv_stream_options* options, pv_stream** stream,
                                  pv_error* error);
PV_API pv_status pv_fbank_stream_create(const pv_fbank_options* options, pv_stream** stream,
                                        pv_error* error);
/* A stream at the start of a new signal, which shares the tables of `like`. */
PV_API pv_status pv_stream_create_like(const pv_stream* like, pv_stream** stream, pv_error* error);
PV_API void pv_stream_destroy(pv_stream* stream);

/* From here to the next section, no function allocates or locks. */

/* The values in a frame. */
PV_API size_t pv_stream_n_values(const pv_stream* stream);
/* How many samples from a frame's place, t * hop_length, it takes to finish it. */
PV_API size_t pv_stream_latency(const pv_stream* stream);
/* The most frames that a chunk of this length can give; with 0, that a flush can. */
PV_API size_t pv_stream_max_frames(const pv_stream* stream, size_t n_samples);

/* Writes the finished frames one after another into `out`, which has room for `max_frames`, and
 * their number to `n_frames`. After a failure no sample has been taken, and `n_frames` is 0. */
PV_API pv_status pv_stream_process(pv_stream* stream, const float* samples, size_t n_samples,
                                   float* out, size_t max_frames, size_t* n_frames);
PV_API pv_status pv_stream_process_int16(pv_stream* stream, const int16_t* samples,
                                         size_t n_samples, float* out, size_t max_frames,
                                         size_t* n_frames);
/* Ends the signal, and writes the frames that were waiting for later samples. */
PV_API pv_status pv_stream_flush(pv_stream* stream, float* out, size_t max_frames,
                                 size_t* n_frames);
PV_API pv_status pv_stream_reset(pv_stream* stream);
/* The mean of each value over the frames so far. `out` has room for `capacity` values. */
PV_API pv_status pv_stream_means(pv_stream* stream, float* out, size_t capacity);

/* ---- Extractors: one vector for a whole clip. Threads may share an extractor. */

typedef struct pv_extractor pv_extractor;

/* As pyvoice.Extractor. The defaults give the 193 values. */
typedef struct pv_extractor_options {
  size_t struct_size;
  double sr;            /* 22050 */
  const char* features; /* "mfcc,chroma,mel,contrast,tonnetz" */
  int32_t n_fft;        /* 2048 */
  int32_t hop_length;   /* 512 */
  int32_t n_mfcc;       /* 40 */
  int32_t n_mels;       /* 128 */
  int32_t n_chroma;     /* 12 */
  int32_t n_bands;      /* 6 */
  int64_t harmonic;     /* 1 */
} pv_extractor_options;

PV_API void pv_extractor_options_defaults(pv_extractor_options* options, size_t struct_size);
#define pv_extractor_options_init(options) pv_extractor_options_defaults(options, sizeof *(options))

PV_API pv_status pv_extractor_create(const pv_extractor_options* options, pv_extractor** extractor,
                                     pv_error* error);
PV_API void pv_extractor_destroy(pv_extractor* extractor);
PV_API size_t pv_extractor_n_values(const pv_extractor* extractor);
/* Allocates its scratch memory. `out` has room for `capacity` values. */
PV_API pv_status pv_extract(const pv_extractor* extractor, const float* samples, size_t n_samples,
                            float* out, size_t capacity, pv_error* error);

/* ---- Voices: the bundled model, on audio at 16,000 Hz. One thread uses a voice at a time. */

typedef struct pv_voice pv_voice;

typedef enum pv_label { PV_NO_SPEECH = 0, PV_UNCERTAIN = 1, PV_FEMALE = 2, PV_MALE = 3 } pv_label;

/* As pyvoice.Prediction. */
typedef struct pv_prediction {
  pv_label label;
  double p_female; /* NaN without speech */
  double speech_seconds;
} pv_prediction;

PV_API pv_status pv_voice_create(pv_voice** voice, pv_error* error);
/* A voice at the start of a new signal, which shares the weights of `like`. */
PV_API pv_status pv_voice_create_like(const pv_voice* like, pv_voice** voice, pv_error* error);
PV_API void pv_voice_destroy(pv_voice* voice);

/* None of these allocates or locks. After a failure no sample has been taken. */
PV_API pv_status pv_voice_process(pv_voice* voice, const float* samples, size_t n_samples);
PV_API pv_status pv_voice_process_int16(pv_voice* voice, const int16_t* samples, size_t n_samples);
/* Ends the signal, so that its last 0.2 s count too. */
PV_API pv_status pv_voice_flush(pv_voice* voice);
PV_API pv_status pv_voice_reset(pv_voice* voice);
/* The estimate over all the audio so far, at any moment. */
PV_API pv_status pv_voice_predict(pv_voice* voice, pv_prediction* prediction);

#ifdef __cplusplus
}
#endif

#endif
