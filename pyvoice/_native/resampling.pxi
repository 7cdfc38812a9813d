# The resampler.

from libcpp.string cimport string
from pyvoice._native.cpp cimport raise_error


cdef extern from "resampling/streams.h" namespace "pv":
    struct ResamplerOptions:
        double orig_sr, target_sr, gain, most_latency
        string res_type
    cpp.PlanPtr make_resampler(cpp.Target, ResamplerOptions, bint) except +raise_error
    unique_ptr[cpp.Stream] chain_streams(
        cpp.KernelSet, unique_ptr[cpp.Stream], unique_ptr[cpp.Stream], double
    ) except +raise_error

cdef ResamplerOptions RESAMPLER


def resampler_plan(float64, options, *, padded):
    return wrap(make_resampler(target(float64), merged(RESAMPLER, options), padded), float64)
