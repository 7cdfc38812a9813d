# YIN, linear prediction, gain control, and the ways back from spectra to sound.

from pyvoice._native.cpp cimport raise_error

cdef extern from "transforms/yin.h" namespace "pv":
    struct YinOptions:
        double sr, fmin, fmax, trough_threshold
    cpp.PlanPtr make_yin(cpp.Target, cpp.StftOptions, YinOptions) except +raise_error

cdef extern from "transforms/pyin.h" namespace "pv":
    struct PyinOptions:
        Index n_thresholds
        double beta_a, beta_b, boltzmann_parameter, resolution, max_transition_rate
        double switch_prob, no_trough_prob
    cpp.PlanPtr make_pyin(cpp.Target, cpp.StftOptions, YinOptions, PyinOptions) except +raise_error

cdef extern from "transforms/autocorrelation.h" namespace "pv":
    cpp.PlanPtr make_autocorrelation(cpp.Target, Index) except +raise_error

cdef extern from "transforms/griffin_lim.h" namespace "pv":
    struct GriffinLimOptions:
        Index n_iter
        double momentum
    cpp.PlanPtr make_griffin_lim(cpp.Target, cpp.StftOptions, GriffinLimOptions) except +raise_error

cdef extern from "transforms/vocoder.h" namespace "pv":
    struct VocoderOptions:
        double rate
        Index n_fft, hop_length
    cpp.PlanPtr make_vocoder(cpp.Target, Index, VocoderOptions) except +raise_error
    cpp.PlanPtr make_stretch(
        cpp.Target, cpp.PlanPtr, cpp.PlanPtr, VocoderOptions
    ) except +raise_error

cdef extern from "transforms/mel_inverse.h" namespace "pv":
    cpp.PlanPtr make_mel_inverse(cpp.Target, double, Index, cpp.MelOptions) except +raise_error

cdef extern from "transforms/strided_spectra.h" namespace "pv" nogil:
    struct StridedSpectra:
        void* data
        Index n_bins, n_frames, bin_step, frame_step
        bint float64
    void write_spectra "pv::stft_into"(
        cpp.Target, const cpp.Plan&, Array, StridedSpectra, cpp.Workspace&
    ) except +raise_error
    void read_spectra "pv::istft_into"(
        cpp.Target, const cpp.Plan&, StridedSpectra, Array, cpp.Workspace&
    ) except +raise_error

cdef extern from "elementwise.h" namespace "pv" nogil:
    struct GainControl:
        double gain, bias, power, eps, b
    void run_burg "pv::burg"(cpp.Target, Array, Array, cpp.Workspace&) except +raise_error
    void run_pcen "pv::pcen"(
        cpp.Target, Array, Array, double*, GainControl, Array
    ) except +raise_error

# Never assigned to: these keep the defaults that C++ gives them.
cdef YinOptions YIN
cdef PyinOptions PYIN
cdef GriffinLimOptions GRIFFIN_LIM
cdef VocoderOptions VOCODER
cdef GainControl GAIN_CONTROL


def yin_plan(float64, stft, options):
    return wrap(make_yin(target(float64), stft_from(stft), merged(YIN, options)), float64)


def pyin_plan(float64, stft, options, model):
    options, model = merged(YIN, options), merged(PYIN, model)
    plan = wrap(make_pyin(target(float64), stft_from(stft), options, model), float64)
    plan.output_itemsize = sizeof(double)
    return plan


def autocorrelation_plan(float64, size):
    return wrap(make_autocorrelation(target(float64), size), float64)


def griffin_lim_plan(float64, stft, options):
    options = merged(GRIFFIN_LIM, options)
    return wrap(make_griffin_lim(target(float64), stft_from(stft), options), float64)


def vocoder_plan(float64, n_bins, options):
    return wrap(make_vocoder(target(float64), n_bins, merged(VOCODER, options)), float64, 2, 2)


def stretch_plan(float64, Plan stft, Plan istft, options):
    options = merged(VOCODER, options)
    return wrap(make_stretch(target(float64), stft.plan, istft.plan, options), float64)


def mel_inverse_plan(float64, sr, n_fft, options):
    options = merged(FEATURES.mel, options)
    return wrap(make_mel_inverse(target(float64), sr, n_fft, options), float64)


cdef int transform_strided(Plan plan, signal, spectra, bint inverse) except -1:
    """Between one contiguous channel and aligned complex values of shape (bins, frames)."""
    cdef Buffer samples = hold(signal, PyBUF_WRITABLE if inverse else 0)
    cdef Buffer held = Buffer.__new__(Buffer)
    PyObject_GetBuffer(spectra, &held.view, PyBUF_RECORDS_RO if inverse else PyBUF_RECORDS)
    assert held.view.ndim == 2 and samples.view.ndim == 1
    cdef Index size = held.view.itemsize
    cdef StridedSpectra strided = StridedSpectra(
        data=held.view.buf,
        n_bins=held.view.shape[0],
        n_frames=held.view.shape[1],
        bin_step=held.view.strides[0] // size,
        frame_step=held.view.strides[1] // size,
        float64=size == 16,
    )
    cdef Array channel = samples.signal()
    cdef cpp.Target kernels = target(samples.view.itemsize == 8)
    cdef const cpp.Plan* core = plan.plan.get()
    cdef cpp.Workspace* workspace = cpp.borrow_workspace()
    try:
        with nogil:
            if inverse:
                read_spectra(kernels, core[0], strided, channel, workspace[0])
            else:
                write_spectra(kernels, core[0], channel, strided, workspace[0])
    finally:
        cpp.return_workspace(workspace)
    return 0


def stft_into(plan, y, out):
    transform_strided(plan, y, out, False)


def istft_into(plan, spectra, out):
    transform_strided(plan, out, spectra, True)


def burg(y, out):
    """`out` has the type of `y`, and a row of order + 1 values for each of its channels."""
    cdef Buffer held_in = hold(y), held_out = hold(out, PyBUF_WRITABLE)
    cdef Array inputs = held_in.signal(), outputs = held_out.signal()
    cdef cpp.Target kernels = target(held_in.view.itemsize == 8)
    assert inputs.channels == outputs.channels and held_in.view.itemsize == held_out.view.itemsize
    cdef cpp.Workspace* workspace = cpp.borrow_workspace()
    try:
        with nogil:
            run_burg(kernels, inputs, outputs, workspace[0])
    finally:
        cpp.return_workspace(workspace)
    return out


def pcen(S, ref, double[::1] states, options, out):
    """`S`, `ref` and `out` are float64 of one shape, with a state for each of their rows."""
    cdef Buffer held_in = hold(S), held_ref = hold(ref), held_out = hold(out, PyBUF_WRITABLE)
    cdef Array inputs = held_in.signal(), refs = held_ref.signal(), outputs = held_out.signal()
    cdef GainControl control = merged(GAIN_CONTROL, options)
    cdef cpp.Target kernels = target(True)
    assert held_in.view.len == held_ref.view.len == held_out.view.len
    assert states.shape[0] == inputs.channels
    cdef double* first_state = &states[0]
    with nogil:
        run_pcen(kernels, inputs, refs, first_state, control, outputs)
    return out
