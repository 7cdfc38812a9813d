# Plans, and the functions that make them.

cdef Index MOST_VALUES = arrays.MOST_VALUES


cdef class Plan:
    cdef cpp.PlanPtr plan
    cdef Index input_itemsize, output_itemsize
    cdef readonly Index rows, nbytes
    cdef readonly str warning

    def columns(self, Index input_columns):
        """Asked before an output is allocated, so this is where an absurd one is refused."""
        cdef Index columns = self.plan.get().columns(input_columns)
        if columns > MOST_VALUES // self.rows:
            check_size(<object>columns * self.rows, "raise hop_length, or work in parts")
        return columns

    def run(self, source, out, *, bint column_major=False, bint pooled=False, bint by_frame=False):
        """Fill and return `out`.

        A column-major source is passed with its last axes swapped, and so is `out` with `by_frame`.
        """
        cdef const cpp.Plan* plan = self.plan.get()
        cdef Buffer held_in = hold(source), held_out = hold(out, PyBUF_WRITABLE)
        cdef Index columns = held_in.view.shape[held_in.view.ndim - 1 - column_major]
        cdef Array inputs = held_in.channels_of(plan.input_rows(), columns, self.input_itemsize)
        inputs.column_major = column_major
        cdef Index column_bytes = max(inputs.channels, 1) * self.rows * self.output_itemsize
        cdef Array outputs = Array(
            held_out.view.buf, inputs.channels, self.rows, held_out.view.len // column_bytes, by_frame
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


# Arrays are copied into the options whole: Cython would convert them value by value.
cdef int move_array(dict options, str name, vector[double]& values) except -1:
    cdef Buffer held = hold(np.ascontiguousarray(options.pop(name, ()), np.float64))
    cdef double* start = <double*>held.view.buf
    values.assign(start, start + held.view.shape[0])
    return 0


cdef cpp.StftOptions stft_from(dict given) except *:
    cdef vector[double] window
    move_array(given, "window", window)
    cdef cpp.StftOptions options = merged(FEATURES.spectrum.stft, given)
    options.window.swap(window)
    return options


cdef cpp.SpectrumOptions spectrum_from(dict given) except *:
    cdef cpp.StftOptions stft = stft_from(given.pop("stft", {}))
    cdef cpp.SpectrumOptions options = merged(FEATURES.spectrum, given)
    options.stft = stft
    return options


def stft_plan(float64, stft):
    return wrap(cpp.make_stft(target(float64), stft_from(stft)), float64, 1, 2)


def istft_plan(float64, stft):
    return wrap(cpp.make_istft(target(float64), stft_from(stft)), float64, 2, 1)


def separation_plan(float64, stft, options):
    options = merged(SEPARATION, options)
    return wrap(cpp.make_separation(target(float64), stft_from(stft), options), float64)


def mask_plan(float64, n_bins, options):
    return wrap(cpp.make_masks(target(float64), n_bins, merged(SEPARATION, options)), float64)


def peak_plan(float64, spectrum, options):
    cdef cpp.SpectrumOptions source = spectrum_from(spectrum)
    return wrap(cpp.make_peaks(target(float64), source, merged(TUNING, options)), float64)


def local_fit_plan(float64, matrix):
    return wrap(cpp.make_local_fit(target(float64), matrix), float64)


def kaldi_plan(float64, options):
    features = cpp.kaldi_features(merged(KALDI, options))
    return wrap(cpp.make_features(target(float64), features), float64)


def whisper_plan(float64, n_mels):
    return wrap(cpp.make_features(target(float64), cpp.whisper_features(n_mels)), float64)


def cqt_plan(float64, sr, options, res_type):
    return wrap(cpp.make_cqt(target(float64), sr, merged(CQT, options), res_type), float64, 1, 2)


def octave_halvings(sr, options):
    cdef cpp.CqtOptions given = merged(CQT, options)
    return cpp.octave_halvings(sr, given, given.tuning)


def chroma_cqt_plan(float64, sr, options):
    return wrap(cpp.make_chroma_cqt(target(float64), sr, merged(CHROMA_CQT, options)), float64)


def tuning_plan(float64, spectrum, options):
    cdef cpp.SpectrumOptions source = spectrum_from(spectrum)
    plan = wrap(cpp.make_tuning(target(float64), source, merged(TUNING, options)), float64)
    plan.output_itemsize = sizeof(double)
    return plan
