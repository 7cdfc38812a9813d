# cython: language_level=3, auto_pickle=False, cdivision=True
"""Crosses over to the readers of audio files in csrc/audio, which run without the GIL.

A source is an `audio.sources.Source`. The message of an AudioFileError goes on from the file's name.
"""

from cpython.buffer cimport (
    PyBUF_C_CONTIGUOUS, PyBUF_SIMPLE, PyBUF_WRITABLE, PyBUF_WRITE, PyBuffer_Release,
    PyObject_GetBuffer,
)
from cpython.memoryview cimport PyMemoryView_FromMemory
from cpython.ref cimport PyObject
from cython.operator cimport dereference
from libc.stdint cimport uint8_t, uintptr_t
from libcpp cimport bool
from libcpp.memory cimport unique_ptr
from libcpp.string cimport string

from pyvoice._native cimport cpp
from pyvoice._native.cpp cimport Index, KernelSet, raise_error

import threading

from pyvoice._native.native import isa
from pyvoice.errors import AudioFileError

cpp.parameter_error = <PyObject*>AudioFileError
cpp.main_thread = threading.main_thread().ident

cdef extern from "host.h" namespace "pv::host":
    bool signal_handler_raised() noexcept nogil

cdef extern from "kernels/api.h" namespace "pv" nogil:
    cdef enum class Encoding:
        mu_law
        a_law
    cdef struct StoredType:
        Encoding encoding
        bool big_endian
    cdef struct MixEnergy:
        double of_sum, of_channels

cdef extern from "audio/wav.h" namespace "pv::audio" nogil:
    cdef struct Source:
        const uint8_t* head
        Index head_size, size
        Index (*fetch)(void*, Index, uint8_t*, Index) except -1 nogil
        void* owner
        bool (*interrupted)() noexcept nogil
    cdef struct Format:
        Index sr, channels
    cdef struct PcmLayout:
        Format format
        StoredType type
        Index begin, end, stated_end, next_file
    cdef cppclass Output:
        Output(const KernelSet&, void*, bool, Index, Index)
        Index filled()
        MixEnergy energy()
    cdef cppclass CoreReader "pv::audio::Reader":
        void read(Output&) except +raise_error
        bool seek(double) except +raise_error
        Format format
        Index position
        double stretch_start
        bool ended
        string problem
    cdef cppclass CorePcmReader "pv::audio::PcmReader"(CoreReader):
        CorePcmReader(const Source&, const PcmLayout&, double) except +raise_error
        Index n_samples()
        Index n_stated()
    bool find_wav_layout(const Source&, PcmLayout&) except +raise_error

cdef extern from "audio/decoder.h" namespace "pv::audio" nogil:
    cdef cppclass Library "pv::audio::av::Library":
        Library(void* (*)(const char*) noexcept) except +
    cdef cppclass TrackChoice:
        string demuxer, name
        Index track, first_page
        bool to_the_end
    cdef struct TrackFacts:
        string container, codec
        Index n_tracks, first_byte
        double stated_seconds, earliest
    cdef struct Timing:
        double lead, tolerance, pre_roll, jumps_until
        Index last_count
        bool ends_badly, may_be_rounded, skims
    cdef cppclass CoreDecoder "pv::audio::Decoder"(CoreReader):
        CoreDecoder(const Library&, const Source&, const TrackChoice&, double) except +raise_error
        void set_timing(const Timing&) except +raise_error
        const TrackFacts& facts()
        double first_stamp, gap_seconds

cdef extern from "audio/flac_checksum.h" namespace "pv::audio":
    bool passes_flac_checksum(const uint8_t*, Index) except +raise_error

# FFmpeg's names, in the order of Encoding.
ENCODINGS = ("u8", "s8", "s16", "s24", "s32", "s64", "f32", "f64", "mulaw", "alaw")

cdef Library* ffmpeg = NULL
cdef object address_of = None
cdef dict kernel_sets = {}


cdef const KernelSet* kernels() except NULL:
    name = isa()
    if name not in kernel_sets:
        kernel_sets[name] = <uintptr_t>cpp.kernels_named(name.encode())
    return <const KernelSet*><uintptr_t>kernel_sets[name]


cdef void* find_function(const char* name) noexcept with gil:
    return <void*><uintptr_t>address_of(name.decode())


def use_ffmpeg(find):
    """`find` gives the address of a function from its name, or 0."""
    global ffmpeg, address_of
    address_of = find
    ffmpeg = new Library(find_function)


cdef Index fetch(void* source, Index position, uint8_t* to, Index n) except -1 with gil:
    view = PyMemoryView_FromMemory(<char*>to, n, PyBUF_WRITE)
    try:
        return (<object>source).read_into(position, view)
    finally:
        view.release()  # a traceback may keep it for longer than the memory lasts


cdef class Reader:
    cdef unique_ptr[CoreReader] core
    cdef object owner
    cdef Py_buffer head
    cdef Source source
    # Of all that has been mixed down; see MixEnergy.
    cdef public double energy_of_sum, energy_of_channels

    def __dealloc__(self):
        self.core.reset()
        PyBuffer_Release(&self.head)

    cdef attach(self, owner):
        self.owner = owner
        PyObject_GetBuffer(owner.head, &self.head, PyBUF_SIMPLE)
        self.source.head = <const uint8_t*>self.head.buf
        self.source.head_size = self.head.len
        self.source.size = owner.size
        self.source.fetch = fetch
        self.source.owner = <void*>owner
        self.source.interrupted = signal_handler_raised

    @property
    def sr(self):
        return self.core.get().format.sr

    @property
    def channels(self):
        return self.core.get().format.channels

    @property
    def position(self):
        return self.core.get().position

    @property
    def stretch_start(self):
        return self.core.get().stretch_start

    @property
    def ended(self):
        return self.core.get().ended

    @property
    def problem(self):
        return self.core.get().problem.decode()

    def read(self, out):
        """Fills (channels, n), or (1, n) with the mean, up to the stretch's end. Gives the count."""
        cdef const KernelSet* chosen = kernels()
        cdef Py_buffer view
        cdef unique_ptr[Output] output
        PyObject_GetBuffer(out, &view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
        try:
            output.reset(
                new Output(chosen[0], view.buf, view.itemsize == 8, view.shape[0], view.shape[1])
            )
            with nogil:
                self.core.get().read(dereference(output))
        finally:
            PyBuffer_Release(&view)
        self.energy_of_sum += output.get().energy().of_sum
        self.energy_of_channels += output.get().energy().of_channels
        return output.get().filled()

    def seek(self, double seconds):
        cdef bool arrived
        with nogil:
            arrived = self.core.get().seek(seconds)
        return arrived


cdef class PcmReader(Reader):
    cdef PcmLayout layout

    cdef PcmReader opened(self, double start):
        self.core.reset(new CorePcmReader(self.source, self.layout, start))
        return self

    @property
    def n_samples(self):
        return (<CorePcmReader*>self.core.get()).n_samples()

    @property
    def n_stated(self):
        return (<CorePcmReader*>self.core.get()).n_stated()

    @property
    def next_file(self):
        return self.layout.next_file

    @property
    def encoding(self):
        return ENCODINGS[<int>self.layout.type.encoding]

    @property
    def big_endian(self):
        return self.layout.type.big_endian


def wav_reader(source, double start):
    """None unless the source is a WAV file of plain samples."""
    cdef PcmReader reader = PcmReader.__new__(PcmReader)
    reader.attach(source)
    is_plain = find_wav_layout(reader.source, reader.layout) and reader.layout.format.channels
    return reader.opened(start) if is_plain else None


def wav_extent(source):
    """Where any WAV file's samples end, and where a file that is joined on starts; or zeros."""
    cdef PcmReader reader = PcmReader.__new__(PcmReader)
    reader.attach(source)
    find_wav_layout(reader.source, reader.layout)
    return reader.layout.end, reader.layout.next_file


def pcm_reader(
    source, double start, *, Index sr, Index channels, encoding, bint big_endian, Index begin,
    Index stated_end,
):
    cdef PcmReader reader = PcmReader.__new__(PcmReader)
    cdef int number = ENCODINGS.index(encoding)
    reader.attach(source)
    reader.layout.format = Format(sr, channels)
    reader.layout.type = StoredType(<Encoding>number, big_endian)
    reader.layout.begin = min(max(begin, 0), reader.source.size)
    reader.layout.stated_end = max(stated_end, reader.layout.begin)
    reader.layout.end = min(reader.layout.stated_end, reader.source.size)
    return reader.opened(start)


cdef class Decoder(Reader):
    """The keywords are those of TrackChoice, and of Timing for `set_timing`."""

    def __cinit__(
        self, source, double start, *, str demuxer, bytes name, Index track, Index first_page,
        bint to_the_end,
    ):
        cdef TrackChoice choice
        if ffmpeg == NULL:
            raise RuntimeError("FFmpeg has not been found yet")
        choice.demuxer, choice.name = demuxer.encode(), name
        choice.track, choice.first_page = track, first_page
        choice.to_the_end = to_the_end
        self.attach(source)
        with nogil:
            self.core.reset(new CoreDecoder(ffmpeg[0], self.source, choice, start))

    cdef CoreDecoder* decoder(self) noexcept:
        return <CoreDecoder*>self.core.get()

    def facts(self):
        cdef TrackFacts facts = self.decoder().facts()
        return facts

    def set_timing(self, **timing):
        self.decoder().set_timing(timing)

    @property
    def first_stamp(self):
        return self.decoder().first_stamp

    @property
    def gap_seconds(self):
        return self.decoder().gap_seconds


def is_flac_frame(bytes data):
    return passes_flac_checksum(data, len(data))
