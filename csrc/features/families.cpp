#include "features/families.h"

#include "features/contrast.h"
#include "features/decibels.h"
#include "features/filter_stages.h"
#include "features/pitch.h"
#include "features/sample_stages.h"
#include "features/shape_stages.h"
#include "features/tonnetz.h"
#include "tables/dct.h"
#include "tables/mel.h"
#include "tables/pitch_classes.h"

namespace pv {
namespace {

bool asks_for(const FeatureOptions& options, std::initializer_list<const char*> names) {
  const auto& asked = options.families;
  return std::find_first_of(asked.begin(), asked.end(), names.begin(), names.end()) != asked.end();
}

// Powers are the quickest, but in float32 they lose the faintest frames, which matters to the
// families that scale each frame up.
std::optional<SpectrumKind> shared_spectrum(const FeatureOptions& options) {
  const auto of_samples = [](const std::string& name) {
    return name == "rms" || name == "zcr" || name == "yin" || name == "pitch" || name == "tonnetz";
  };
  if (std::all_of(options.families.begin(), options.families.end(), of_samples)) return {};
  const bool early_chroma = options.chroma.of_magnitudes && is_set(options.tuning);
  const bool magnitudes = asks_for(options, {"centroid", "bandwidth", "rolloff"}) ||
                          (early_chroma && asks_for(options, {"chroma"})) || options.mel.power == 1;
  return SpectrumKind{!magnitudes, asks_for(options, {"contrast"})};
}

}  // namespace

template <class T>
Families<T>::Families(const KernelSet& set, const FeatureOptions& options)
    : set_(set),
      kernels_(kernels_for<T>(set)),
      options_(options),
      source_(set, options.spectrum, shared_spectrum(options)),
      needs_denormals_(asks_for(options, {"chroma", "centroid", "bandwidth", "rolloff"})) {
  require(!options.families.empty(), "no feature family was asked for; name at least one");
  check_floor(options.floor);
  for (const std::string& name : options.families) {
    require(!find(name.c_str()), "the feature family '", name, "' is named twice; name it once");
    auto stage = make_stage(name);
    const Index n_rows = stage ? stage->shape.rows : Tonnetz<T>::kRows;
    list_.push_back({name, list_.empty() ? 0 : rows(), n_rows, std::move(stage)});
  }
}

template <class T>
std::unique_ptr<const Stage<T>> Families<T>::make_stage(const std::string& name) {
  const double sr = options_.spectrum.sr;
  if (name == "power") return std::make_unique<PowerStage<T>>(source_.bins());
  if (name == "mel" || name == "log_mel")
    return std::make_unique<MelStage<T>>(mel(), options_.mel.power, name == "log_mel");
  if (name == "mfcc") {
    const Matrix dct =
        options_.cepstrum ? *options_.cepstrum : dct_matrix(mel().rows(), options_.dct);
    return std::make_unique<MfccStage<T>>(kernels_, mel(), options_.mel.power, dct);
  }
  if (name == "chroma") {
    chroma_ = build_chroma(is_set(options_.tuning) ? options_.tuning : 0);
    if (!is_set(options_.tuning)) tuned_chroma_.emplace(chroma_->bytes());
    return std::make_unique<ChromaStage<T>>(kernels_, options_.chroma);
  }
  if (name == "contrast") {
    return std::make_unique<ContrastStage<T>>(
        kernels_, contrast_bands(sr, frequencies(), options_.contrast), options_.contrast.linear);
  }
  if (name == "projection") {
    const ProjectionOptions& projection = options_.projection;
    return std::make_unique<ProjectionStage<T>>(
        kernels_, Matrix::from_dense(projection.matrix, source_.bins()), projection);
  }
  if (name == "rms") return std::make_unique<RmsStage<T>>(kernels_, source_.framing());
  if (name == "zcr")
    return std::make_unique<CrossingStage<T>>(kernels_, source_.framing(), options_.crossings);
  if (name == "yin" || name == "pitch") {
    using Method = typename PitchStage<T>::Method;
    return std::make_unique<PitchStage<T>>(set_, sr, source_.framing(), options_.pitch,
                                           name == "yin" ? Method::librosa : Method::voiced);
  }
  if (name == "tonnetz") return nullptr;
  auto stage = make_shape_stage(kernels_, name, frequencies(), options_.shape);
  require(stage != nullptr, "there is no feature family '", name, "'");
  return stage;
}

template <class T>
std::vector<double> Families<T>::frequencies() const {
  const Index n_bins = source_.bins() - options_.shape.given_centroid;
  std::vector<double> hz = options_.freq;
  const double step = hz_per_bin(options_.spectrum.sr, options_.spectrum.stft.n_fft);
  for (Index bin = 0; options_.freq.empty() && bin < n_bins; ++bin) hz.push_back(bin * step);
  require(length_of(hz) == n_bins, "freq has ", hz.size(), " values for ", n_bins, " bins");
  for (const double value : hz)
    if (!std::isfinite(value)) refuse("freq holds ", describe(value), "; it must be finite");
  require(std::is_sorted(hz.begin(), hz.end()), "a freq that does not ascend is not supported");
  return hz;
}

template <class T>
const Filterbank<T>& Families<T>::mel() {
  if (mel_) return *mel_;
  require_positive("power", options_.mel.power);
  const Matrix filters = options_.filters ? *options_.filters
                                          : mel_filters(options_.spectrum.sr,
                                                        options_.spectrum.stft.n_fft, options_.mel);
  warning_ = empty_filter_warning(filters);
  return mel_.emplace(kernels_, filters);
}

template <class T>
Filterbank<T> Families<T>::build_chroma(double tuning) const {
  const SpectrumOptions& spectrum = options_.spectrum;
  return {kernels_,
          chroma_filters(set_, spectrum.sr, spectrum.stft.n_fft, tuning, options_.chroma.filters)};
}

template <class T>
const Filterbank<T>& Families<T>::tuned_chroma(Tuning tuning,
                                               std::unique_ptr<Filterbank<T>>& spare) const {
  return tuned_chroma_->get(tuning, spare, [this](double value) { return build_chroma(value); });
}

template <class T>
auto Families<T>::find(const char* name) const -> const Family* {
  for (const Family& family : list_)
    if (family.name == name) return &family;
  return nullptr;
}

template <class T>
Index Families<T>::bytes() const {
  Index total = source_.bytes() +
                bytes_of(options_.spectrum.stft.window, options_.projection.matrix, options_.freq) +
                (mel_ ? mel_->bytes() : 0) + (chroma_ ? chroma_->bytes() : 0) +
                (tuned_chroma_ ? tuned_chroma_->reserved_bytes() : 0);
  for (const Family& family : list_) total += family.stage ? family.stage->bytes() : 0;
  return total;
}

template <class T>
Sink<T> Families<T>::make_sink(const Family& family) const {
  return {kernels_, family.rows, family.stage && family.stage->shape.zero_is_missing};
}

template <class T>
Block<T> Families<T>::make_block(double power, Workspace& workspace) const {
  Block<T> block(kernels_, source_.bins(), power, mel_ ? mel_->padded_rows() : 0, workspace);
  if (chroma_) block.chroma_filters = &*chroma_;
  return block;
}

template class Families<float>;
template class Families<double>;

}  // namespace pv
