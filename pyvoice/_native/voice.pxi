# The voice network.


cdef class VoiceNetwork:
    cdef shared_ptr[cpp.VoiceNetwork] network
    cdef readonly Index n_labels

    def __cinit__(self, bytes weights not None):
        cdef const char* data = weights
        self.network.reset(
            new cpp.VoiceNetwork(dereference(target(False).kernels), cpp.Bytes(data, len(weights)))
        )
        self.n_labels = self.network.get().n_labels()

    def estimate_from(self, sums):
        """As `Listener.estimate`, for a sum of step rows without their first column."""
        cdef vector[double] values = sums, shares = vector[double](self.n_labels)
        if <Index>values.size() != self.n_labels + 2:
            raise ParameterError("the sums are not those of this network")
        cdef cpp.VoiceEstimate found = cpp.estimate_from(
            dereference(self.network), values.data(), shares.data()
        )
        return found.label, shares, found.speech_seconds


cdef class Listener:
    cdef unique_ptr[cpp.Listener] listener
    cdef Index n_labels

    def __cinit__(self, VoiceNetwork network not None):
        self.listener.reset(new cpp.Listener(network.network))
        self.n_labels = network.n_labels

    def process(self, chunk, bint last):
        """A row for each step that the samples complete; see csrc/voice/listener.h."""
        cdef Py_buffer view
        cdef cpp.Chunk parsed
        cdef cpp.StreamResult result
        cdef cpp.Listener* listener = self.listener.get()
        rows = empty((listener.max_steps(len(chunk)), self.n_labels + 3), FLOAT32)
        cdef Buffer held = hold(rows, PyBUF_WRITABLE)
        cdef float* steps = <float*>held.view.buf
        if not read_chunk(chunk, &view, &parsed):
            return self.process(as_chunk(chunk), last)
        if parsed.length < SAMPLES_WORTH_RELEASING_GIL:
            result = listener.process(parsed, steps)
        else:
            with nogil:
                result = listener.process(parsed, steps)
        PyBuffer_Release(&view)
        check(result)
        cdef Index n_rows = result.count
        if last:
            result = listener.flush(steps + n_rows * (self.n_labels + 3))
            check(result)
            n_rows += result.count
        return rows[:n_rows]

    def estimate(self):
        """The label's number (-1 for no speech, -2 if uncertain), probabilities, and seconds."""
        cdef vector[double] shares = vector[double](self.n_labels)
        cdef cpp.VoiceEstimate found
        check(self.listener.get().estimate(&found, shares.data()))
        return found.label, shares, found.speech_seconds

    def outputs(self):
        return [self.listener.get().outputs()[i] for i in range(self.n_labels + 2)]
