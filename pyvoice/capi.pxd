# The C API for Cython: `from pyvoice cimport capi`. pyvoice.h describes every name.

from libc.stdint cimport int16_t, int32_t, int64_t

cdef extern from "pyvoice.h" nogil:
    ctypedef enum pv_status:
        PV_OK
        PV_BAD_ARGUMENT
        PV_BAD_SAMPLE
        PV_OUTPUT_TOO_SMALL
        PV_FLUSHED
        PV_BUSY
        PV_OUT_OF_MEMORY

    ctypedef struct pv_error:
        char message[256]

    const char* pv_version()
    const char* pv_status_message(pv_status status)
    const char* pv_isa()

    ctypedef struct pv_stream

    ctypedef struct pv_stream_options:
        double sr, fmin, fmax, pitch_fmin, pitch_fmax, floor_db, tuning, pitch_lookahead
        int32_t n_fft, hop_length, win_length, center, n_mels, htk, n_mfcc, n_chroma, n_bands
        const char* features
        const char* pad_mode
        const float* window

    ctypedef struct pv_fbank_options:
        double sr, frame_length_ms, frame_shift_ms, dither, preemph_coeff, blackman_coeff
        double energy_floor, low_freq, high_freq
        int32_t n_mels, scale_to_int16, remove_dc_offset, round_to_power_of_two, snip_edges
        int32_t use_energy, raw_energy, htk_compat, use_log_fbank, use_power
        const char* window_type

    void pv_stream_options_init(pv_stream_options* options)
    void pv_fbank_options_init(pv_fbank_options* options)
    pv_status pv_stream_create(const pv_stream_options* options, pv_stream** stream, pv_error* error)
    pv_status pv_fbank_stream_create(
        const pv_fbank_options* options, pv_stream** stream, pv_error* error)
    pv_status pv_stream_create_like(const pv_stream* like, pv_stream** stream, pv_error* error)
    void pv_stream_destroy(pv_stream* stream)
    size_t pv_stream_n_values(const pv_stream* stream)
    size_t pv_stream_latency(const pv_stream* stream)
    size_t pv_stream_max_frames(const pv_stream* stream, size_t n_samples)
    pv_status pv_stream_process(
        pv_stream* stream, const float* samples, size_t n_samples,
        float* out, size_t max_frames, size_t* n_frames)
    pv_status pv_stream_process_int16(
        pv_stream* stream, const int16_t* samples, size_t n_samples,
        float* out, size_t max_frames, size_t* n_frames)
    pv_status pv_stream_flush(pv_stream* stream, float* out, size_t max_frames, size_t* n_frames)
    pv_status pv_stream_reset(pv_stream* stream)
    pv_status pv_stream_means(pv_stream* stream, float* out, size_t capacity)

    ctypedef struct pv_extractor

    ctypedef struct pv_extractor_options:
        double sr
        int32_t n_fft, hop_length, n_mfcc, n_mels, n_chroma, n_bands
        int64_t harmonic
        const char* features

    void pv_extractor_options_init(pv_extractor_options* options)
    pv_status pv_extractor_create(
        const pv_extractor_options* options, pv_extractor** extractor, pv_error* error)
    void pv_extractor_destroy(pv_extractor* extractor)
    size_t pv_extractor_n_values(const pv_extractor* extractor)
    pv_status pv_extract(
        const pv_extractor* extractor, const float* samples, size_t n_samples,
        float* out, size_t capacity, pv_error* error)

    ctypedef struct pv_voice

    ctypedef enum pv_label:
        PV_NO_SPEECH, PV_UNCERTAIN, PV_FEMALE, PV_MALE

    ctypedef struct pv_prediction:
        pv_label label
        double p_female, speech_seconds

    pv_status pv_voice_create(pv_voice** voice, pv_error* error)
    pv_status pv_voice_create_like(const pv_voice* like, pv_voice** voice, pv_error* error)
    void pv_voice_destroy(pv_voice* voice)
    pv_status pv_voice_process(pv_voice* voice, const float* samples, size_t n_samples)
    pv_status pv_voice_process_int16(pv_voice* voice, const int16_t* samples, size_t n_samples)
    pv_status pv_voice_flush(pv_voice* voice)
    pv_status pv_voice_reset(pv_voice* voice)
    pv_status pv_voice_predict(pv_voice* voice, pv_prediction* prediction)
