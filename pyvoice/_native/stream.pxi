# Streams. An ordinary chunk meets no Python code on its way through.

from libcpp.utility cimport move

# Shorter chunks keep the GIL: getting it back could take longer than their features.
cdef Index SAMPLES_WORTH_RELEASING_GIL = 16384

cdef object empty = np.empty
cdef object FLOAT32 = np.dtype(np.float32)


cdef bint read_chunk(chunk, Py_buffer* view, cpp.Chunk* parsed):
    """Whether the core can read `chunk` as it is. If so, `view` holds it."""
    try:
        PyObject_GetBuffer(chunk, view, PyBUF_RECORDS_RO)
    except (TypeError, ValueError, BufferError):
        return False
    cdef char code = view.format[0]
    if (
        view.ndim == 1
        and code in b"fdh"
        and view.format[1] == 0
        and (view.strides[0] == view.itemsize or view.shape[0] < 2)
        and <size_t>view.buf % view.itemsize == 0
    ):
        parsed.samples, parsed.length = view.buf, view.shape[0]
        if code == b"f":
            parsed.type = cpp.SampleType.float32
        else:
            parsed.type = cpp.SampleType.int16 if code == b"h" else cpp.SampleType.float64
        return True
    PyBuffer_Release(view)
    return False


cdef class Stream:
    cdef unique_ptr[cpp.Stream] stream
    cdef bint by_frame
    cdef Index rows
    cdef readonly Index latency

    def _open(self, Plan plan, bint by_frame):
        if self.stream:
            raise StreamError("the stream is already set up; use reset() to start again")
        self.stream = plan.plan.get().open_stream()
        self.by_frame = by_frame
        self.rows = self.stream.get().rows()
        self.latency = self.stream.get().latency()

    def _resample_first(self, Plan resampler, double ratio):
        """Chunks go through this plan of `resampler_plan` from now on."""
        self.core()
        self.stream = chain_streams(
            dereference(target(False).kernels), resampler.plan.get().open_stream(),
            move(self.stream), ratio,
        )
        self.latency = self.stream.get().latency()

    def process(self, chunk, out=None):
        """Take more samples, and return the frames that they complete, as float32.

        `chunk` is one channel of floats or integers, of any length. With `out`, the frames go into
        its start, and a view of them is returned. After an error no sample has been taken.
        """
        cdef Py_buffer view
        cdef cpp.Chunk parsed
        if not read_chunk(chunk, &view, &parsed):
            return self.process(as_chunk(chunk), out)
        try:
            return self.advance(&parsed, out)
        finally:
            PyBuffer_Release(&view)

    def flush(self, out=None):
        """End the signal, and return the frames that were waiting for later samples."""
        return self.advance(NULL, out)

    def reset(self):
        """Start a new signal."""
        check(self.core().reset())

    def means(self):
        """The mean of each value over the frames so far; zeros before the first."""
        means = empty(self.rows, FLOAT32)
        cdef Buffer held = hold(means, PyBUF_WRITABLE)
        check(self.core().means(<float*>held.view.buf))
        return means

    def max_frames(self, n_samples):
        """The most frames that a chunk of this length can give; with 0, that `flush` can."""
        return self.core().max_frames(integer("n_samples", n_samples, least=0))

    cdef cpp.Stream* core(self) except NULL:
        if not self.stream:
            raise StreamError("the stream was not set up by its __init__")
        return self.stream.get()

    cdef advance(self, const cpp.Chunk* chunk, out):
        cdef cpp.Stream* stream = self.core()
        cdef Index capacity = stream.frames_after(chunk.length) if chunk else stream.frames_left()
        cdef Py_buffer view
        cdef cpp.FloatRows rows
        cdef cpp.StreamResult result
        cdef bint made_here = out is None
        if made_here:
            capacity = max(capacity, 0)  # another thread may be changing the count
            out = empty((capacity, self.rows) if self.by_frame else (self.rows, capacity), FLOAT32)
        capacity = self.aim(out, &view, &rows)
        if chunk == NULL:
            result = stream.flush(rows, capacity)
        elif chunk.length < SAMPLES_WORTH_RELEASING_GIL:
            result = stream.process(dereference(chunk), rows, capacity)
        else:
            with nogil:
                result = stream.process(dereference(chunk), rows, capacity)
        PyBuffer_Release(&view)
        if made_here and result.status == cpp.OUTPUT_TOO_SMALL:
            result.status = cpp.BUSY  # only another thread can have changed the count
        check(result)
        if made_here and result.count == capacity:
            return out
        return out[: result.count] if self.by_frame else out[:, : result.count]

    cdef Index aim(self, out, Py_buffer* view, cpp.FloatRows* rows) except -1:
        """Point `rows` at `out`, which `view` then holds, and return its room in frames."""
        cdef int values = self.by_frame, frames = 1 - values
        cdef bint held = True
        try:
            PyObject_GetBuffer(out, view, PyBUF_RECORDS)
        except (TypeError, ValueError, BufferError):
            held = False
        if held and view.ndim == 2 and view.shape[values] == self.rows and strcmp(view.format, "f") == 0:
            rows.data = <float*>view.buf
            rows.column_major = view.strides[values] == sizeof(float)
            rows.stride = view.strides[frames if rows.column_major else values] // <Index>sizeof(float)
            if rows.column_major or view.strides[frames] == sizeof(float) or view.shape[frames] < 2:
                return view.shape[frames]
        if held:
            PyBuffer_Release(view)
        shape = f"(frames, {self.rows})" if self.by_frame else f"({self.rows}, frames)"
        raise ParameterError(f"out must be a writable, contiguous float32 array of shape {shape}")


cdef int check(cpp.StreamResult result) except -1:
    if result.status == cpp.OK:
        return 0
    if result.status == cpp.BAD_SAMPLE:
        raise ParameterError(
            f"sample {result.count} of the chunk is NaN, infinite or far too large; "
            "replace it (numpy.nan_to_num) and push the chunk again"
        )
    if result.status == cpp.OUTPUT_TOO_SMALL:
        raise ParameterError(
            f"out is too small for the {result.count} frames due; size it with max_frames()"
        )
    if result.status == cpp.FLUSHED:
        raise StreamError("the stream was flushed; call reset() to start a new signal")
    raise StreamError("the stream is in use by another thread; give each thread its own")
