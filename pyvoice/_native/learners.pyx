# cython: language_level=3, auto_pickle=False, boundscheck=False, wraparound=False
"""The inner loops of the classifiers and of feature selection. Callers check the arguments."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libcpp.string cimport string

import numpy as np

from pyvoice._native.native import isa

cdef extern from "base/dispatch.h" namespace "pv":
    cdef cppclass DoubleKernels "pv::Kernels<double>":
        pass
    cdef cppclass KernelSet:
        DoubleKernels f64
    const KernelSet* kernels_named "&pv::kernels_named"(string) except +

cdef extern from "learners/learners.h" namespace "pv" nogil:
    cdef struct BinnedRows:
        const uint8_t* bins
        const int32_t* labels
        Py_ssize_t n_features, n_train, n_test, n_classes
    int kForestBins
    void core_kstar_scales "pv::kstar_scales"(
        const DoubleKernels&, const double*, Py_ssize_t, const double*, Py_ssize_t, double, double*
    ) except +
    void core_forest_votes "pv::forest_votes"(BinnedRows&, Py_ssize_t, uint64_t, double*) except +
    void core_smallest "pv::smallest"(
        const float*, const float*, Py_ssize_t, Py_ssize_t, int64_t*
    ) except +

FOREST_BINS = kForestBins


def kstar_scales(const double[::1] values, const double[::1] queries, double blend):
    cdef const KernelSet* kernels = kernels_named(isa().encode())
    cdef double[::1] scales = np.empty(len(queries))
    with nogil:
        core_kstar_scales(
            kernels.f64, &values[0], values.shape[0], &queries[0], queries.shape[0], blend,
            &scales[0],
        )
    return scales.base


def forest_votes(
    const uint8_t[:, ::1] bins, const int32_t[::1] labels, int n_classes, int n_trees, uint64_t seed
):
    cdef BinnedRows rows = BinnedRows(
        &bins[0, 0], &labels[0], len(bins), len(labels), bins.shape[1] - len(labels), n_classes
    )
    cdef double[:, ::1] votes = np.zeros((rows.n_test, n_classes))
    with nogil:
        core_forest_votes(rows, n_trees, seed, &votes[0, 0])
    return votes.base


def smallest(const float[:, ::1] rows, const float[::1] offsets, Py_ssize_t k):
    cdef int64_t[:, ::1] places = np.empty((len(rows), k), np.int64)
    cdef Py_ssize_t i
    with nogil:
        for i in range(rows.shape[0]):
            core_smallest(&rows[i, 0], &offsets[0], rows.shape[1], k, &places[i, 0])
    return places.base


cdef inline Py_ssize_t majority(const int64_t* counts, Py_ssize_t n) noexcept:
    cdef Py_ssize_t k, best = 0
    for k in range(1, n):
        if counts[k] > counts[best]:
            best = k
    return best


def bucket_starts(const int64_t[:, ::1] counts, int64_t least):
    """OneR's buckets, from the class counts of a feature's distinct values."""
    cdef Py_ssize_t n_classes = counts.shape[1], i, k, leader
    cdef int64_t[::1] bucket = np.zeros(n_classes, np.int64)
    starts = [0]
    for i in range(counts.shape[0]):
        leader = majority(&bucket[0], n_classes)
        if bucket[leader] >= least and majority(&counts[i, 0], n_classes) != leader:
            starts.append(i)
            bucket[:] = 0
        for k in range(n_classes):
            bucket[k] += counts[i, k]
    return np.array(starts)
