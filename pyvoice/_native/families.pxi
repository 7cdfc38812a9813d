# The table of feature families, and their plans.


def families():
    """Those that a recipe may name, as dicts of the fields of FamilySummary."""
    return cpp.listed_families()


cdef cpp.FeatureOptions features_from(dict given) except *:
    cdef vector[double] freq, matrix
    move_array(given, "freq", freq)
    move_array(given.get("projection", {}), "matrix", matrix)
    cdef cpp.SpectrumOptions spectrum = spectrum_from(given.pop("spectrum"))
    cdef cpp.FeatureOptions features = merged(FEATURES, given)
    features.spectrum = spectrum
    features.freq.swap(freq)
    features.projection.matrix.swap(matrix)
    return features


def feature_plan(float64, options):
    return wrap(cpp.make_features(target(float64), features_from(options)), float64)


def count_rows(options):
    return cpp.count_rows(features_from(options))


def dominant_plan(float64, sr, options):
    plan = wrap(cpp.make_dominant(target(float64), sr, merged(DOMINANT, options)), float64)
    plan.output_itemsize = sizeof(double)
    return plan


def pulses_plan(float64, sr, options):
    plan = wrap(cpp.make_pulses(target(float64), sr, merged(FEATURES.pitch, options)), float64)
    plan.output_itemsize = sizeof(double)
    return plan


def dominant_statistics(hz):
    cdef vector[double] values
    move_array({"hz": hz}, "hz", values)
    return cpp.dominant_statistics(values)


cdef class LongClip:
    """Fills `pooled`, float32 (rows, 1 or 2), from a clip in parts; see csrc/long_clip.h."""

    cdef unique_ptr[cpp.LongClip] clip
    cdef Buffer pooled
    cdef readonly Index context, alignment
    cdef readonly bint needs_survey

    def __cinit__(self, Plan plan not None, pooled):
        self.pooled = hold(pooled, PyBUF_WRITABLE)
        rows, columns = pooled.shape
        self.clip = plan.plan.get().open_long_clip(
            self.pooled.channels_of(rows, columns, sizeof(float))
        )
        self.context = self.clip.get().context()
        self.alignment = self.clip.get().alignment()
        self.needs_survey = self.clip.get().needs_survey()

    def take(self, samples, *, Index offset, Index begin, Index end, bint survey):
        """Survey or push one part of float32 samples."""
        cdef Buffer held = hold(samples)
        cdef cpp.FloatPart part = cpp.FloatPart(
            <const float*>held.view.buf, held.view.len // sizeof(float), offset, begin, end
        )
        cdef cpp.Workspace* workspace = cpp.borrow_workspace()
        try:
            with nogil:
                if survey:
                    self.clip.get().survey(part, dereference(workspace))
                else:
                    self.clip.get().push(part, dereference(workspace))
        finally:
            cpp.return_workspace(workspace)
