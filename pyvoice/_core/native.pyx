# cython: language_level=3, auto_pickle=False, cdivision=True
#
# cython: c_string_type=unicode, c_string_encoding=utf8
"""Crosses over to the core: buffers in, GIL released, errors to exceptions.

Options are dicts of the fields in csrc/options.h; those left out keep their defaults.
"""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.ref cimport PyObject
from cython.operator cimport dereference

from pyvoice._core cimport cpp
from pyvoice._core.cpp cimport Array, Index

import threading

import numpy as np

from pyvoice._core.options import merged
from pyvoice.errors import ParameterError

cpp.parameter_error = <PyObject*>ParameterError
cpp.main_thread = threading.main_thread().ident

# Never assigned to: these keep the defaults that C++ gives them.
cdef cpp.FeatureOptions FEATURES
cdef cpp.TuningOptions TUNING
cdef cpp.HarmonicOptions HARMONIC
cdef cpp.CqtOptions CQT
cdef cpp.ChromaCqtOptions CHROMA_CQT

cdef const cpp.KernelSet* chosen_kernels = NULL


cdef cpp.Target target(bint float64) except *:
    global chosen_kernels
    if chosen_kernels == NULL:
        chosen_kernels = cpp.default_kernels()
    return cpp.Target(chosen_kernels, float64)


def isa():
    return target(False).kernels.name


def available_isas():
    return cpp.available_isas()


def use_isa(name):
    global chosen_kernels
    chosen_kernels = cpp.kernels_named(name)


cdef class Buffer:
    """Holds a C-contiguous array's memory. Quicker to get than a typed memoryview."""

    cdef Py_buffer view

    def __dealloc__(self):
        PyBuffer_Release(&self.view)

    cdef Array channels_of(self, Index rows, Index columns, Index itemsize) noexcept:
        cdef Index size = rows * columns * itemsize
        return Array(self.view.buf, self.view.len // size if size else 0, rows, columns, False)

    cdef Array signal(self) noexcept:
        return self.channels_of(1, self.view.shape[self.view.ndim - 1], self.view.itemsize)


cdef Buffer hold(array, int flags=0):
    cdef Buffer buffer = Buffer.__new__(Buffer)
    PyObject_GetBuffer(array, &buffer.view, PyBUF_C_CONTIGUOUS | flags)
    return buffer


cdef class Plan:
    cdef cpp.PlanPtr plan
    cdef Index input_itemsize, output_itemsize
    cdef readonly Index rows, nbytes
    cdef readonly str warning

    def columns(self, Index input_columns):
        return self.plan.get().columns(input_columns)

    def run(self, source, out, bint column_major=False, bint pooled=False):
        """Fill and return `out`. A column-major source is passed with its last axes swapped."""
        cdef const cpp.Plan* plan = self.plan.get()
        cdef Buffer held_in = hold(source), held_out = hold(out, PyBUF_WRITABLE)
        cdef Index columns = held_in.view.shape[held_in.view.ndim - 1 - column_major]
        cdef Array inputs = held_in.channels_of(plan.input_rows(), columns, self.input_itemsize)
        inputs.column_major = column_major
        cdef Index column_bytes = max(inputs.channels, 1) * self.rows * self.output_itemsize
        cdef Array outputs = Array(
            held_out.view.buf, inputs.channels, self.rows, held_out.view.len // column_bytes, False
        )
        cdef cpp.Workspace* workspace = cpp.borrow_workspace()
        try:
            with nogil:
                if pooled:
                    plan.run_pooled(inputs, outputs, dereference(workspace))
                else:
                    plan.run(inputs, outputs, dereference(workspace))
        finally:
            cpp.return_workspace(workspace)
        return out


cdef Plan wrap(cpp.PlanPtr pointer, bint float64, Index values_in=1, Index values_out=1):
    cdef Plan plan = Plan.__new__(Plan)
    cdef Index value_size = 8 if float64 else 4
    plan.plan = pointer
    plan.input_itemsize = values_in * value_size
    plan.output_itemsize = values_out * value_size
    plan.rows = pointer.get().rows()
    plan.nbytes = pointer.get().bytes()
    plan.warning = pointer.get().warning()
    return plan


def stft_plan(float64, stft):
    stft = merged(FEATURES.spectrum.stft, stft)
    return wrap(cpp.make_stft(target(float64), stft), float64, 1, 2)


def istft_plan(float64, stft):
    stft = merged(FEATURES.spectrum.stft, stft)
    return wrap(cpp.make_istft(target(float64), stft), float64, 2, 1)


def harmonic_plan(float64, stft, options):
    stft = merged(FEATURES.spectrum.stft, stft)
    return wrap(cpp.make_harmonic(target(float64), stft, merged(HARMONIC, options)), float64)


def cqt_plan(float64, sr, options):
    return wrap(cpp.make_cqt(target(float64), sr, merged(CQT, options)), float64, 1, 2)


def chroma_cqt_plan(float64, sr, options):
    return wrap(cpp.make_chroma_cqt(target(float64), sr, merged(CHROMA_CQT, options)), float64)


def feature_plan(float64, options):
    return wrap(cpp.make_features(target(float64), merged(FEATURES, options)), float64)


def tuning_plan(float64, spectrum, options):
    spectrum = merged(FEATURES.spectrum, spectrum)
    plan = wrap(cpp.make_tuning(target(float64), spectrum, merged(TUNING, options)), float64)
    plan.output_itemsize = sizeof(double)
    return plan


def check_signal(y):
    cdef Buffer held = hold(y)
    cpp.check_signal(target(held.view.itemsize == 8), held.signal())


def power_to_db(powers, const double[::1] refs, double amin, double top_db, double floor_db, out):
    """`powers` and `out` have the same shape and type, with one row for each of `refs`."""
    cdef Buffer held_in = hold(powers), held_out = hold(out, PyBUF_WRITABLE)
    cdef Array inputs = held_in.signal(), outputs = held_out.signal()
    cdef cpp.Target kernels = target(held_in.view.itemsize == 8)
    cdef cpp.FloorOptions floor
    floor.top_db, floor.floor_db = top_db, floor_db
    assert held_in.view.len == held_out.view.len and refs.shape[0] == inputs.channels
    cdef const double* first_ref = &refs[0]
    with nogil:
        cpp.power_to_db(kernels, inputs, first_ref, amin, floor, outputs)
    return out


def preemphasis(y, double coef, const double[::1] states, out):
    """`y` and `out` have the same shape and type; `states` is None or has a value per channel."""
    cdef Buffer held_in = hold(y), held_out = hold(out, PyBUF_WRITABLE)
    cdef Array inputs = held_in.signal(), outputs = held_out.signal()
    cdef cpp.Target kernels = target(held_in.view.itemsize == 8)
    assert held_in.view.len == held_out.view.len
    assert states is None or states.shape[0] == inputs.channels
    cdef const double* first_state = NULL
    if states is not None:
        first_state = &states[0]
    with nogil:
        cpp.preemphasis(kernels, inputs, coef, first_state, outputs)
    return out


cdef dense(cpp.Matrix& matrix):
    array = np.zeros((matrix.rows.size(), matrix.columns))
    cdef Buffer held = hold(array, PyBUF_WRITABLE)
    matrix.scatter(<double*>held.view.buf)
    return array


def cosine_window(terms, length, periodic):
    return cpp.cosine_window(terms, length, periodic)


def mel_filters(sr, n_fft, options):
    """The filters, and a warning about empty ones or an empty string."""
    cdef cpp.Matrix filters = cpp.mel_filters(sr, n_fft, merged(FEATURES.mel, options))
    return dense(filters), cpp.empty_filter_warning(filters)


def chroma_filters(sr, n_fft, tuning, options):
    cdef const cpp.KernelSet* kernels = target(True).kernels
    options = merged(FEATURES.chroma.filters, options)
    return dense(cpp.chroma_filters(dereference(kernels), sr, n_fft, tuning, options))


def dct_matrix(n_bands, options):
    return dense(cpp.dct_matrix(n_bands, merged(FEATURES.dct, options)))


def tonnetz_matrix(n_chroma):
    return dense(cpp.tonnetz_matrix(n_chroma))


def cqt_pitch_classes(n_bins, options):
    return cpp.cqt_pitch_classes(n_bins, merged(CHROMA_CQT, options))
