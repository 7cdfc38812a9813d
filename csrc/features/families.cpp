#include "features/families.h"

#include "features/contrast.h"
#include "features/decibels.h"
#include "features/filter_stages.h"
#include "features/tonnetz.h"
#include "tables/mel.h"
#include "tables/pitch_classes.h"

namespace pv {

SpectrumKind shared_spectrum_kind(const FeatureOptions& options) {
  const auto& names = options.families;
  const bool reads_valleys = std::find(names.begin(), names.end(), "contrast") != names.end();
  return {true, reads_valleys};
}

template <class T>
Families<T>::Families(const KernelSet& set, const FeatureOptions& options, Index bins)
    : set_(set), kernels_(kernels_for<T>(set)), options_(options), bins_(bins) {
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
  if (name == "mel") return std::make_unique<MelStage<T>>(mel(), options_.mel.power);
  if (name == "mfcc")
    return std::make_unique<MfccStage<T>>(kernels_, mel(), options_.mel.power, options_.dct);
  if (name == "chroma") {
    chroma_ = build_chroma(is_set(options_.tuning) ? options_.tuning : 0);
    if (!is_set(options_.tuning)) tuned_chroma_.emplace(chroma_->bytes());
    return std::make_unique<ChromaStage<T>>(kernels_, options_.chroma);
  }
  if (name == "contrast") {
    return std::make_unique<ContrastStage<T>>(
        kernels_, contrast_bands(options_.spectrum, bins_, options_.contrast),
        options_.contrast.linear);
  }
  if (name == "projection") {
    const ProjectionOptions& projection = options_.projection;
    return std::make_unique<ProjectionStage<T>>(
        kernels_, Matrix::from_dense(projection.matrix, bins_), projection);
  }
  require(name == "tonnetz", "there is no feature family '", name, "'");
  return nullptr;
}

template <class T>
const Filterbank<T>& Families<T>::mel() {
  if (mel_) return *mel_;
  require_positive("power", options_.mel.power);
  const Matrix filters =
      mel_filters(options_.spectrum.sr, options_.spectrum.stft.n_fft, options_.mel);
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
  Index total = (mel_ ? mel_->bytes() : 0) + (chroma_ ? chroma_->bytes() : 0) +
                (tuned_chroma_ ? tuned_chroma_->reserved_bytes() : 0);
  for (const Family& family : list_) total += family.stage ? family.stage->bytes() : 0;
  return total;
}

template <class T>
Block<T> Families<T>::make_block(bool squared, Workspace& workspace) const {
  Block<T> block(kernels_, bins_, squared, mel_ ? mel_->padded_rows() : 0, workspace);
  if (chroma_) block.chroma_filters = &*chroma_;
  return block;
}

template class Families<float>;
template class Families<double>;

}  // namespace pv
