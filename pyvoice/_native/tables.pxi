# The core's tables, as arrays.

cdef dense(cpp.Matrix& matrix):
    array = np.zeros((matrix.rows.size(), matrix.columns))
    cdef Buffer held = hold(array, PyBUF_WRITABLE)
    matrix.scatter(<double*>held.view.buf)
    return array


def cosine_window(terms, length, periodic):
    cdef vector[double] values = cpp.cosine_window(terms, length, periodic)
    window = np.empty(values.size())
    cdef Buffer held = hold(window, PyBUF_WRITABLE)
    memcpy(held.view.buf, values.data(), held.view.len)
    return window


def mel_filters(sr, n_fft, options):
    """The filters, and a warning about empty ones or an empty string."""
    cdef cpp.Matrix filters = cpp.mel_filters(sr, n_fft, merged(FEATURES.mel, options))
    return dense(filters), cpp.empty_filter_warning(filters)


def chroma_filters(sr, n_fft, tuning, options):
    cdef const cpp.KernelSet* kernels = target(True).kernels
    options = merged(FEATURES.chroma.filters, options)
    return dense(cpp.chroma_filters(dereference(kernels), sr, n_fft, tuning, options))


def dct_matrix(n_bands, options):
    return dense(cpp.dct_matrix(n_bands, merged(FEATURES.dct, options)))


def tonnetz_matrix(n_chroma):
    return dense(cpp.tonnetz_matrix(n_chroma))


def cqt_pitch_classes(n_bins, options):
    return cpp.cqt_pitch_classes(n_bins, merged(CHROMA_CQT, options))


def convert_mels(double[::1] values, bint to_mel, bint htk):
    """In place."""
    cdef Index i
    cdef double* data = &values[0] if values.shape[0] else <double*>NULL
    for i in range(values.shape[0]):
        data[i] = cpp.hz_to_mel(data[i], htk) if to_mel else cpp.mel_to_hz(data[i], htk)
