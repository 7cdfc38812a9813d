# Work on whole arrays that needs no plan.

def check_signal(y):
    cdef Buffer held = hold(y)
    cpp.check_signal(target(held.view.itemsize == 8), held.signal())


def to_decibels(
    values, bint amplitudes, const double[::1] refs, double amin, double top_db, double floor_db, out
):
    """`values` and `out` have the same shape and type, with one row for each of `refs`."""
    cdef Buffer held_in = hold(values), held_out = hold(out, PyBUF_WRITABLE)
    cdef Array inputs = held_in.signal(), outputs = held_out.signal()
    cdef cpp.Target kernels = target(held_in.view.itemsize == 8)
    cdef cpp.FloorOptions floor
    floor.top_db, floor.floor_db = top_db, floor_db
    assert held_in.view.len == held_out.view.len and refs.shape[0] == inputs.channels
    cdef const double* first_ref = &refs[0]
    with nogil:
        cpp.to_decibels(kernels, inputs, amplitudes, first_ref, amin, floor, outputs)
    return out


def emphasis(y, bint inverse, double coef, const double[::1] states, out):
    """`y` and `out` have the same shape and type; `states` is None or has a value per channel."""
    cdef Buffer held_in = hold(y), held_out = hold(out, PyBUF_WRITABLE)
    cdef Array inputs = held_in.signal(), outputs = held_out.signal()
    cdef cpp.Target kernels = target(held_in.view.itemsize == 8)
    assert held_in.view.len == held_out.view.len
    assert states is None or states.shape[0] == inputs.channels
    cdef const double* first_state = NULL
    if states is not None:
        first_state = &states[0]
    with nogil:
        if inverse:
            cpp.deemphasis(kernels, inputs, coef, first_state, outputs)
        else:
            cpp.preemphasis(kernels, inputs, coef, first_state, outputs)
    return out


def split_polar(values, magnitudes, phasors):
    cdef Buffer held = hold(values)
    cdef Buffer lengths = hold(magnitudes, PyBUF_WRITABLE), angles = hold(phasors, PyBUF_WRITABLE)
    cdef cpp.Target kernels = target(held.view.itemsize == 16)
    cdef Index n = held.view.len // held.view.itemsize
    assert held.view.len == angles.view.len == 2 * lengths.view.len
    with nogil:
        cpp.split_polar(kernels, held.view.buf, n, lengths.view.buf, angles.view.buf)
