# cython: language_level=3, boundscheck=False
"""Calls the C API from Cython, without the GIL."""

import numpy as np

from pyvoice cimport capi


cdef check(capi.pv_status status, capi.pv_error* error=NULL):
    if status != capi.PV_OK:
        raise ValueError((<const char*>error.message if error else capi.pv_status_message(status)).decode())


def fbank(const float[::1] y, double sr, int n_mels):
    """Kaldi's filterbank energies, shape (frames, n_mels)."""
    cdef capi.pv_fbank_options options
    cdef capi.pv_stream* stream
    cdef capi.pv_error error
    cdef capi.pv_status status
    cdef size_t n_frames
    cdef float[:, ::1] out

    capi.pv_fbank_options_init(&options)
    options.sr, options.n_mels = sr, n_mels
    check(capi.pv_fbank_stream_create(&options, &stream, &error), &error)
    try:
        out = frames = np.empty((capi.pv_stream_max_frames(stream, len(y)), n_mels), np.float32)
        with nogil:
            status = capi.pv_stream_process(stream, &y[0], len(y), &out[0, 0], len(out), &n_frames)
        check(status)
        return frames[:n_frames]
    finally:
        capi.pv_stream_destroy(stream)


def extract(const float[::1] y):
    """The 193 features of audio at 22,050 Hz."""
    cdef capi.pv_extractor* extractor
    cdef capi.pv_error error
    cdef capi.pv_status status

    vector = np.empty(193, np.float32)
    cdef float[::1] out = vector
    with nogil:
        status = capi.pv_extractor_create(NULL, &extractor, &error)
        if status == capi.PV_OK:
            status = capi.pv_extract(extractor, &y[0], len(y), &out[0], len(out), &error)
            capi.pv_extractor_destroy(extractor)
    check(status, &error)
    return vector
