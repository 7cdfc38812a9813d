# The voice network.


cdef class VoiceNetwork:
    cdef shared_ptr[cpp.VoiceNetwork] network
    cdef readonly Index n_labels
    cdef object step_type

    def __cinit__(self, bytes weights not None):
        cdef const char* data = weights
        self.network.reset(
            new cpp.VoiceNetwork(dereference(target(False).kernels), cpp.Bytes(data, len(weights)))
        )
        self.n_labels = self.network.get().n_labels()
        # Listener::Step, and the logits that follow it.
        step = [("burst", FLOAT32), ("speech", FLOAT32), ("weight", FLOAT32)]
        self.step_type = np.dtype([*step, ("logits", FLOAT32, (self.n_labels,))])

    def estimate_from(self, *, double steps, double weight, logits):
        """As `Listener.estimate`, for the sums over some steps' fields."""
        cdef cpp.Evidence evidence = cpp.Evidence(steps, weight, logits)
        cdef vector[double] shares = vector[double](self.n_labels)
        if <Index>evidence.logits.size() != self.n_labels:
            raise ParameterError("the logits are not those of this network")
        cdef cpp.VoiceEstimate found = cpp.estimate_from(
            dereference(self.network), evidence, shares.data()
        )
        return found.label, shares, found.speech_seconds


cdef class Listener:
    cdef unique_ptr[cpp.Listener] listener
    cdef VoiceNetwork network

    def __cinit__(self, VoiceNetwork network not None):
        self.listener.reset(new cpp.Listener(network.network))
        self.network = network

    def process(self, chunk, bint last=False):
        """A record for each finished step, with the fields burst, speech, weight and logits."""
        cdef Py_buffer view
        cdef cpp.Chunk parsed
        cdef cpp.StreamResult result
        cdef cpp.Listener* listener = self.listener.get()
        rows = empty(listener.max_steps(len(chunk)), self.network.step_type)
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
            result = listener.flush(steps + n_rows * listener.row_size())
            check(result)
            n_rows += result.count
        return rows[:n_rows]

    def estimate(self):
        """The label's number (-1 for no speech, -2 if uncertain), probabilities, and seconds."""
        cdef vector[double] shares = vector[double](self.network.n_labels)
        cdef cpp.VoiceEstimate found
        check(self.listener.get().estimate(&found, shares.data()))
        return found.label, shares, found.speech_seconds

    def outputs(self):
        """The last finished step's outputs, by name."""
        names = self.network.network.get().output_names()
        return {names[i]: self.listener.get().outputs()[i] for i in range(names.size())}
