# cython: language_level=3, auto_pickle=False, cdivision=True
#
# cython: c_string_type=unicode, c_string_encoding=utf8
"""Crosses over to the core: buffers in, GIL released, errors to exceptions.

Options are dicts of the fields in csrc/options.h; those left out keep their defaults.
The dicts are used up.
"""

from cpython.buffer cimport (
    PyBUF_C_CONTIGUOUS, PyBUF_RECORDS, PyBUF_RECORDS_RO, PyBUF_WRITABLE, PyBuffer_Release,
    PyObject_GetBuffer,
)
from cpython.ref cimport PyObject
from cython.operator cimport dereference
from libc.string cimport memcpy, strcmp
from libcpp.memory cimport shared_ptr, unique_ptr
from libcpp.vector cimport vector

from pyvoice._native cimport cpp
from pyvoice._native.cpp cimport Array, Index

import threading

import numpy as np

from pyvoice._base import arrays
from pyvoice._base.arrays import as_chunk, check_size
from pyvoice._base.checks import integer
from pyvoice._native.options import merged
from pyvoice.errors import ParameterError, StreamError

cpp.parameter_error = <PyObject*>ParameterError
cpp.main_thread = threading.main_thread().ident

# Never assigned to: these keep the defaults that C++ gives them.
cdef cpp.FeatureOptions FEATURES
cdef cpp.TuningOptions TUNING
cdef cpp.SeparationOptions SEPARATION
cdef cpp.DominantOptions DOMINANT
cdef cpp.KaldiOptions KALDI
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


include "plans.pxi"
include "families.pxi"
include "resampling.pxi"
include "stream.pxi"
include "voice.pxi"
include "elementwise.pxi"
include "tables.pxi"
include "signal.pxi"
