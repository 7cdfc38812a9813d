#include "capi/boundary.h"

using namespace pv;
using namespace pv::capi;

struct pv_extractor {
  explicit pv_extractor(PlanPtr shared) : plan(std::move(shared)) {}
  PlanPtr plan;
};

namespace {

constexpr pv_extractor_options kDefaults{
    0, 22050, "mfcc,chroma,mel,contrast,tonnetz", 2048, 512, 40, 128, 12, 6, 1};
// One block that the allocator can hand back on the next call, enough for some 20 s of audio.
constexpr Index kScratchBytes = Index{4} << 20;

FeatureOptions extractor_features(const pv_extractor_options& given) {
  FeatureOptions options;
  options.families = family_names(given.features);
  options.spectrum.sr = given.sr;
  options.spectrum.stft.n_fft = given.n_fft;
  options.spectrum.stft.hop_length = given.hop_length;
  options.dct.n_mfcc = given.n_mfcc;
  options.mel.n_mels = given.n_mels;
  options.chroma.filters.n_chroma = given.n_chroma;
  options.chroma.of_magnitudes = true;
  options.contrast.n_bands = given.n_bands;
  options.tonnetz = {given.hop_length, given.harmonic != 0};
  return options;
}

}  // namespace

void pv_extractor_options_defaults(pv_extractor_options* options, size_t struct_size) {
  write_defaults(kDefaults, options, struct_size);
}

pv_status pv_extractor_create(const pv_extractor_options* options, pv_extractor** extractor,
                              pv_error* error) {
  return create(extractor, error,
                [&] { return feature_plan(extractor_features(completed(kDefaults, options))); });
}

void pv_extractor_destroy(pv_extractor* extractor) { delete extractor; }

size_t pv_extractor_n_values(const pv_extractor* extractor) {
  return extractor ? extractor->plan->rows() : 0;
}

pv_status pv_extract(const pv_extractor* extractor, const float* samples, size_t n_samples,
                     float* out, size_t capacity, pv_error* error) {
  if (capacity < pv_extractor_n_values(extractor))
    return fail(error, PV_OUTPUT_TOO_SMALL, "the output must hold pv_extractor_n_values() values");
  return guarded(error, [&] {
    require(extractor && samples && out,
            "the extractor, the samples and the output must not be NULL");
    require(n_samples <= kMaxLength, "n_samples=", n_samples, " is far too large");
    Workspace workspace(kScratchBytes);
    extractor->plan->run_pooled({const_cast<float*>(samples), 1, 1, static_cast<Index>(n_samples)},
                                {out, 1, extractor->plan->rows(), 1}, workspace);
  });
}
