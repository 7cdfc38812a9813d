# Declarations of the C++ core. Cython converts the option structs to and from dicts.

from libc.stdint cimport int32_t
from libcpp cimport bool
from libcpp.memory cimport shared_ptr, unique_ptr
from libcpp.string cimport string
from libcpp.vector cimport vector
from cpython.ref cimport PyObject

ctypedef Py_ssize_t Index

cdef extern from "base/workspace.h" namespace "pv" nogil:
    cppclass Workspace

cdef extern from "host.h" namespace "pv::host":
    PyObject* parameter_error
    unsigned long main_thread
    void raise_error()
    Workspace* borrow_workspace() except +raise_error
    void return_workspace(Workspace*)

cdef extern from "options.h" namespace "pv":
    struct StftOptions:
        Index n_fft, hop_length
        vector[double] window
        bool center
        string pad_mode
        double preemphasis
    struct MelOptions:
        Index n_mels
        double fmin, fmax, norm, power
        bool htk, slaney_norm
    struct DctOptions:
        Index n_mfcc, dct_type
        bool ortho
        double lifter
    struct FloorOptions:
        double top_db, floor_db
    struct ChromaFilterOptions:
        Index n_chroma
        double ctroct, octwidth, norm
        bool base_c
    struct ChromaOptions:
        ChromaFilterOptions filters
        double norm
        bool of_magnitudes
    struct ContrastOptions:
        Index n_bands
        double fmin, quantile
        bool linear
    struct ShapeOptions:
        double p, roll_percent, amin, power
        bool norm, given_centroid
    struct CrossingOptions:
        double threshold
        bool pad, zero_pos
    struct PitchOptions:
        double fmin, fmax, voicing_threshold, lookahead
        Index frame_length
    struct ProjectionOptions:
        vector[double] matrix
        double input_norm, threshold, norm
    struct TuningOptions:
        double fmin, fmax, threshold, ref, resolution
        Index bins_per_octave
    struct SeparationOptions:
        Index time_width, frequency_width
        double power, harmonic_margin, percussive_margin
        bool harmonic, percussive
    struct CqtOptions:
        Index hop_length, n_bins, bins_per_octave
        double fmin, tuning, filter_scale, norm, sparsity
        vector[double] window
        bool scale
        string pad_mode
    struct ChromaCqtOptions:
        Index hop_length, n_chroma, n_octaves, bins_per_octave
        double fmin, tuning, threshold, norm
    struct TonnetzOptions:
        Index hop_length
        bool harmonic
    struct DominantOptions:
        double fmin, fmax, mains_low, mains_high
        bool remove_mean
    struct SpectrumOptions:
        double sr
        StftOptions stft
        Index given_rows
    struct FeatureOptions:
        vector[string] families
        SpectrumOptions spectrum
        double tuning
        FloorOptions floor
        MelOptions mel
        DctOptions dct
        ChromaOptions chroma
        ContrastOptions contrast
        TonnetzOptions tonnetz
        ProjectionOptions projection
        ShapeOptions shape
        CrossingOptions crossings
        PitchOptions pitch
        vector[double] freq
    struct KaldiOptions:
        double sr, frame_length_ms, frame_shift_ms, dither, preemph_coeff, blackman_coeff
        double low_freq, high_freq, energy_floor, cepstral_lifter
        string window_type
        bool remove_dc_offset, round_to_power_of_two, snip_edges, scale_to_int16
        bool use_energy, raw_energy, htk_compat, use_log_fbank, use_power, cepstral
        Index n_mels, n_mfcc

cdef extern from "features/front_ends.h" namespace "pv":
    FeatureOptions kaldi_features(KaldiOptions) except +raise_error
    FeatureOptions whisper_features(Index) except +raise_error

cdef extern from "features/catalogue.h" namespace "pv":
    struct FamilySummary:
        string name
        bool streams, has_gaps, is_statistics
        vector[string] row_names
    vector[FamilySummary] listed_families() except +raise_error
    vector[Index] count_rows(FeatureOptions) except +raise_error

cdef extern from "features/dominant.h" namespace "pv":
    vector[double] dominant_statistics(vector[double]) except +raise_error

cdef extern from "long_clip.h" namespace "pv" nogil:
    struct FloatPart "pv::Part<float>":
        const float* samples
        Index n_samples, offset, begin, end
    cppclass LongClip:
        Index context()
        Index alignment()
        bool needs_survey()
        void survey(FloatPart, Workspace&) except +raise_error
        void push(FloatPart, Workspace&) except +raise_error

cdef extern from "stream.h" namespace "pv" nogil:
    enum class SampleType:
        float32, float64, int16
    struct Chunk:
        const void* samples
        SampleType type
        Index length
    struct FloatRows "pv::RowsOf<float>":
        float* data
        Index stride
        bool column_major
    enum StreamStatus "pv::StreamResult::Status":
        OK "pv::StreamResult::ok"
        BAD_SAMPLE "pv::StreamResult::bad_sample"
        OUTPUT_TOO_SMALL "pv::StreamResult::output_too_small"
        FLUSHED "pv::StreamResult::flushed"
        BUSY "pv::StreamResult::busy"
    struct StreamResult:
        StreamStatus status
        Index count
    cppclass Stream:
        Index rows()
        Index latency()
        Index max_frames(Index)
        Index frames_after(Index)
        Index frames_left()
        StreamResult process(Chunk, FloatRows, Index)
        StreamResult flush(FloatRows, Index)
        StreamResult reset()
        StreamResult means(float*)

cdef extern from "base/dispatch.h" namespace "pv":
    struct KernelSet:
        const char* name
    vector[string] available_isas() except +raise_error
    const KernelSet* kernels_named "&pv::kernels_named"(string) except +raise_error
    const KernelSet* default_kernels "&pv::default_kernels"() except +raise_error

cdef extern from "plan.h" namespace "pv" nogil:
    struct Array:
        void* data
        Index channels, rows, columns
        bool column_major
    struct Target:
        const KernelSet* kernels
        bool float64
    cppclass Plan:
        Index input_rows() const
        Index rows() const
        Index columns(Index) except +raise_error
        Index bytes() const
        string warning() except +raise_error
        void run(Array, Array, Workspace&) except +raise_error
        void run_pooled(Array, Array, Workspace&) except +raise_error
        unique_ptr[Stream] open_stream() except +raise_error
        unique_ptr[LongClip] open_long_clip(Array) except +raise_error
    ctypedef shared_ptr[const Plan] PlanPtr
    PlanPtr make_stft(Target, StftOptions) except +raise_error
    PlanPtr make_istft(Target, StftOptions) except +raise_error
    PlanPtr make_separation(Target, StftOptions, SeparationOptions) except +raise_error
    PlanPtr make_masks(Target, Index, SeparationOptions) except +raise_error
    PlanPtr make_peaks(Target, SpectrumOptions, TuningOptions) except +raise_error
    PlanPtr make_local_fit(Target, vector[double]) except +raise_error
    PlanPtr make_cqt(Target, double, CqtOptions, string) except +raise_error
    PlanPtr make_chroma_cqt(Target, double, ChromaCqtOptions) except +raise_error
    PlanPtr make_features(Target, FeatureOptions) except +raise_error
    PlanPtr make_dominant(Target, double, DominantOptions) except +raise_error
    PlanPtr make_tuning(Target, SpectrumOptions, TuningOptions) except +raise_error

cdef extern from "elementwise.h" namespace "pv" nogil:
    void check_signal(Target, Array) except +raise_error
    void to_decibels(
        Target, Array, bool, const double*, double, FloorOptions, Array
    ) except +raise_error
    void preemphasis(Target, Array, double, const double*, Array) except +raise_error
    void deemphasis(Target, Array, double, const double*, Array) except +raise_error
    void split_polar(Target, const void*, Index, void*, void*) except +raise_error

cdef extern from "transforms/cqt_table.h" namespace "pv":
    vector[Index] octave_halvings(double, CqtOptions, double) except +raise_error

cdef extern from "tables/matrix.h" namespace "pv":
    cppclass BandedRow
    cppclass Matrix:
        Index columns
        vector[BandedRow] rows
        void scatter(double*)

cdef extern from "tables/window.h" namespace "pv":
    vector[double] cosine_window(vector[double], Index, bool) except +raise_error

cdef extern from "tables/mel.h" namespace "pv":
    double hz_to_mel(double, bool)
    double mel_to_hz(double, bool)
    Matrix mel_filters(double, Index, MelOptions) except +raise_error
    string empty_filter_warning(Matrix) except +raise_error

cdef extern from "tables/dct.h" namespace "pv":
    Matrix dct_matrix(Index, DctOptions) except +raise_error

cdef extern from "tables/pitch_classes.h" namespace "pv":
    Matrix chroma_filters(KernelSet, double, Index, double, ChromaFilterOptions) except +raise_error
    vector[int32_t] cqt_pitch_classes(Index, ChromaCqtOptions) except +raise_error
    Matrix tonnetz_matrix(Index) except +raise_error


cdef extern from "voice/listener.h" namespace "pv" nogil:
    cdef cppclass Bytes "std::string_view":
        Bytes()
        Bytes(const char*, size_t)

    cdef cppclass VoiceNetwork:
        VoiceNetwork(const KernelSet&, Bytes) except +raise_error
        Index n_labels()
        vector[string] output_names()

    cdef struct VoiceEstimate:
        Index label
        double speech_seconds

    cdef struct Evidence:
        double steps, weight
        vector[double] logits

    VoiceEstimate estimate_from(const VoiceNetwork&, const Evidence&, double*)

    cdef cppclass Listener:
        Listener(shared_ptr[VoiceNetwork]) except +raise_error
        Index max_steps(Index)
        Index row_size()
        StreamResult process(const Chunk&, float*)
        StreamResult flush(float*)
        StreamResult estimate(VoiceEstimate*, double*)
        const float* outputs()

cdef extern from "features/voice_statistics.h" namespace "pv":
    PlanPtr make_pulses(Target, double, PitchOptions) except +raise_error
