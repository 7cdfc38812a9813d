#include "features/catalogue.h"

#include "features/contrast.h"
#include "features/dominant.h"
#include "features/families.h"
#include "features/filter_stages.h"
#include "features/sample_stages.h"
#include "features/shape_stages.h"
#include "features/tonnetz.h"
#include "features/voice_stages.h"
#include "features/voice_statistics.h"
#include "tables/dct.h"

namespace pv {
namespace {

template <Index n>
Rows fixed_rows(const FeatureOptions&) {
  return {n};
}

Rows bin_rows(const FeatureOptions& options) { return {options.spectrum.stft.n_fft / 2 + 1}; }
Rows mel_rows(const FeatureOptions& options) { return {options.mel.n_mels}; }
Rows mfcc_rows(const FeatureOptions& options) { return {options.dct.n_mfcc}; }
Rows chroma_rows(const FeatureOptions& options) { return {options.chroma.filters.n_chroma}; }
Rows contrast_rows(const FeatureOptions& options) { return {options.contrast.n_bands + 1}; }
Rows dominant_rows(const FeatureOptions&) {
  return {length_of(kDominantStatistics), {kDominantStatistics.begin(), kDominantStatistics.end()}};
}

Rows formant_rows(const FeatureOptions&) { return {kFormants, {"f1", "f2", "f3", "f4"}}; }
template <VoiceStatistics kind>
Rows statistics_rows(const FeatureOptions&) {
  return {length_of(names_of(kind)), names_of(kind)};
}

template <class T>
using StagePtr = std::unique_ptr<const Stage<T>>;
template <class T>
using ClipPtr = std::unique_ptr<const ClipFamily<T>>;

template <class T>
StagePtr<T> power(Families<T>& plan) {
  return std::make_unique<PowerStage<T>>(plan.source().bins());
}

template <class T, bool logarithmic>
StagePtr<T> mel(Families<T>& plan) {
  return std::make_unique<MelStage<T>>(plan.mel(), plan.options().mel.power, logarithmic);
}

template <class T>
StagePtr<T> mfcc(Families<T>& plan) {
  const FeatureOptions& options = plan.options();
  const Filterbank<T>& filters = plan.mel();
  const Matrix dct = options.cepstrum ? *options.cepstrum : dct_matrix(filters.rows(), options.dct);
  return std::make_unique<MfccStage<T>>(plan.kernels(), filters, options.mel.power, dct);
}

template <class T>
StagePtr<T> chroma(Families<T>& plan) {
  plan.prepare_chroma();
  return std::make_unique<ChromaStage<T>>(plan.kernels(), plan.options().chroma);
}

template <class T>
StagePtr<T> contrast(Families<T>& plan) {
  const ContrastOptions& options = plan.options().contrast;
  return std::make_unique<ContrastStage<T>>(
      plan.kernels(), contrast_bands(plan.sr(), plan.frequencies(), options), options.linear);
}

template <class T>
StagePtr<T> projection(Families<T>& plan) {
  const ProjectionOptions& options = plan.options().projection;
  return std::make_unique<ProjectionStage<T>>(
      plan.kernels(), Matrix::from_dense(options.matrix, plan.source().bins()), options);
}

template <class T>
StagePtr<T> rms(Families<T>& plan) {
  return std::make_unique<RmsStage<T>>(plan.kernels(), plan.source().framing());
}

template <class T>
StagePtr<T> crossings(Families<T>& plan) {
  return std::make_unique<CrossingStage<T>>(plan.kernels(), plan.source().framing(),
                                            plan.options().crossings);
}

template <class T, Tracked measure>
StagePtr<T> tracked(Families<T>& plan) {
  return std::make_unique<TrackedStage<T>>(plan.prepare_voice(), plan.source().framing(), measure);
}

template <class T, template <class> class Meter>
StagePtr<T> metered(Families<T>& plan) {
  return std::make_unique<MeterStage<T, Meter<T>>>(
      plan.kernel_set(), std::make_unique<Meter<T>>(plan.kernel_set(), plan.sr()),
      plan.source().framing());
}

template <class T, VoiceStatistics kind>
ClipPtr<T> summed_up(Families<T>& plan) {
  return make_voice_statistics<T>(plan.kernel_set(), plan.prepare_voice(), kind);
}

template <class T, ShapeMeasure measure>
StagePtr<T> shape(Families<T>& plan) {
  return make_shape_stage(plan.kernels(), measure, plan.frequencies(), plan.options().shape);
}

template <class T>
ClipPtr<T> tonnetz(Families<T>& plan) {
  const FeatureOptions& options = plan.options();
  return std::make_unique<Tonnetz<T>>(plan.kernel_set(), plan.sr(), plan.source().framing(),
                                      options.tuning, options.tonnetz);
}

template <class T>
ClipPtr<T> dominant(Families<T>& plan) {
  return std::make_unique<Dominant<T>>(plan.kernel_set(), plan.sr(), DominantOptions{});
}

}  // namespace

template <class T>
const std::vector<FamilyKind<T>>& family_kinds() {
  using Sum = VoiceStatistics;
  constexpr unsigned of_pitch = has_gaps | reads_pitch, of_formants = of_pitch | reads_formants;
  constexpr auto one_row = fixed_rows<1>;
  static const std::vector<FamilyKind<T>> kinds{
      {"power", Input::powers, 0, bin_rows, power<T>},
      {"mel", Input::powers, 0, mel_rows, mel<T, false>},
      {"log_mel", Input::powers, 0, mel_rows, mel<T, true>},
      {"mfcc", Input::powers, 0, mfcc_rows, mfcc<T>},
      {"chroma", Input::tuned_spectra, scales_up, chroma_rows, chroma<T>},
      {"contrast", Input::precise_powers, 0, contrast_rows, contrast<T>},
      {"pitch", Input::frame_samples, of_pitch, one_row, tracked<T, Tracked::pitch>},
      {"formants", Input::frame_samples, of_formants, formant_rows, tracked<T, Tracked::formants>},
      {"formant_bandwidths", Input::frame_samples, of_formants, formant_rows,
       tracked<T, Tracked::bandwidths>},
      {"hnr", Input::frame_samples, of_pitch, one_row, tracked<T, Tracked::hnr>},
      {"cpps", Input::frame_samples, has_gaps, one_row, metered<T, CepstralPeak>},
      {"intensity", Input::frame_samples, has_gaps, one_row, metered<T, Intensity>},
      {"rms", Input::frame_samples, 0, one_row, rms<T>},
      {"zcr", Input::frame_samples, 0, one_row, crossings<T>},
      {"centroid", Input::magnitudes, scales_up, one_row, shape<T, ShapeMeasure::centroid>},
      {"bandwidth", Input::magnitudes, scales_up, one_row, shape<T, ShapeMeasure::bandwidth>},
      {"rolloff", Input::magnitudes, scales_up, one_row, shape<T, ShapeMeasure::rolloff>},
      {"flatness", Input::powers, 0, one_row, shape<T, ShapeMeasure::flatness>},
      {"entropy", Input::powers, 0, one_row, shape<T, ShapeMeasure::entropy>},
      {"tonnetz", Input::whole_clip, 0, fixed_rows<Tonnetz<T>::kRows>, tonnetz<T>},
      {"dominant", Input::whole_clip, statistics, dominant_rows, dominant<T>},
      {"jitter", Input::whole_clip, statistics | of_pitch, statistics_rows<Sum::jitter>,
       summed_up<T, Sum::jitter>},
      {"shimmer", Input::whole_clip, statistics | of_pitch, statistics_rows<Sum::shimmer>,
       summed_up<T, Sum::shimmer>},
      {"voice", Input::whole_clip, statistics | of_formants, statistics_rows<Sum::voice_set>,
       summed_up<T, Sum::voice_set>},
      {"projection", Input::powers, unlisted, nullptr, projection<T>},
  };
  return kinds;
}

template <class T>
const FamilyKind<T>& family_kind(const std::string& name) {
  for (const FamilyKind<T>& kind : family_kinds<T>())
    if (name == kind.name) return kind;
  refuse("there is no feature family '", name, "'");
}

template const FamilyKind<float>& family_kind(const std::string&);
template const FamilyKind<double>& family_kind(const std::string&);

std::vector<FamilySummary> listed_families() {
  std::vector<FamilySummary> listed;
  for (const FamilyKind<float>& kind : family_kinds<float>()) {
    if (kind.has(unlisted)) continue;
    listed.push_back({kind.name, kind.streams(), kind.has(has_gaps), kind.has(statistics),
                      kind.rows(FeatureOptions{}).names});
  }
  return listed;
}

std::vector<Index> count_rows(const FeatureOptions& options) {
  std::vector<Index> counts;
  for (const std::string& name : options.families) {
    const FamilyKind<float>& kind = family_kind<float>(name);
    require(!kind.has(unlisted), "'", name, "' is a step of another function, not a family");
    counts.push_back(kind.rows(options).count);
    require(counts.back() <= kMaxFftSize, "'", name, "' would have ", counts.back(),
            " values; lower its size");
  }
  return counts;
}

}  // namespace pv
