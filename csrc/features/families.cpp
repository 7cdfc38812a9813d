#include "features/families.h"

#include "features/decibels.h"
#include "tables/mel.h"
#include "tables/pitch_classes.h"

namespace pv {
namespace {

// The one STFT that feeds the stages, if any of them reads spectra.
std::optional<SpectrumKind> shared_spectrum(const FeatureOptions& options) {
  std::optional<SpectrumKind> shared;
  for (const std::string& name : options.families) {
    Input input = family_kind<float>(name).input;
    if (input == Input::frame_samples || input == Input::whole_clip) continue;
    if (input == Input::tuned_spectra && options.chroma.of_magnitudes && is_set(options.tuning))
      input = Input::magnitudes;
    if (!shared) shared.emplace();
    if (input == Input::magnitudes || options.mel.power == 1) shared->squared = false;
    if (input == Input::precise_powers) shared->precise = true;
  }
  return shared;
}

// The errors of several families, with each cause given once.
class Faults {
 public:
  void add(const std::string& family, const std::string& cause) {
    all_ += (all_.empty() ? "'" : ", '") + family + "'";
    for (Fault& fault : faults_) {
      if (fault.cause != cause) continue;
      fault.families += ", " + family;
      return;
    }
    faults_.push_back({family, cause});
  }

  void refuse_any(double sr) const {
    if (faults_.empty()) return;
    std::string causes;
    for (const Fault& fault : faults_) causes += "\n  " + fault.families + ": " + fault.cause;
    refuse(all_, " cannot work with these settings at ", sr, " Hz:", causes);
  }

 private:
  struct Fault {
    std::string families, cause;
  };
  std::vector<Fault> faults_;
  std::string all_;
};

}  // namespace

template <class T>
Families<T>::Families(const KernelSet& set, const FeatureOptions& options)
    : set_(set),
      kernels_(kernels_for<T>(set)),
      options_(options),
      source_(set, options.spectrum, shared_spectrum(options)) {
  const std::vector<std::string>& names = options.families;
  require(!names.empty(), "no feature family was asked for; name at least one");
  check_floor(options.floor);
  Faults faults;
  for (const std::string& name : names) {
    require(std::count(names.begin(), names.end(), name) == 1, "the feature family '", name,
            "' is named twice; name it once");
    try {
      add(family_kind<T>(name));
    } catch (const Error& error) {
      if (names.size() == 1) throw;
      faults.add(name, error.what());
    }
  }
  faults.refuse_any(sr());
}

template <class T>
void Families<T>::add(const FamilyKind<T>& kind) {
  Family family{kind, list_.empty() ? 0 : rows(), 0, nullptr, nullptr};
  if (kind.make.stage) family.stage = kind.make.stage(*this);
  else family.clip = kind.make.clip(*this);
  family.rows = family.stage ? family.stage->shape.rows : family.clip->shape.rows;
  list_.push_back(std::move(family));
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
void Families<T>::prepare_chroma() {
  chroma_ = build_chroma(is_set(options_.tuning) ? options_.tuning : 0);
  if (is_set(options_.tuning)) return;
  tuned_chroma_.emplace(chroma_->bytes());
  if (options_.chroma.of_magnitudes)
    magnitudes_.emplace(set_, options_.spectrum, SpectrumKind{false});
}

template <class T>
const VoiceAnalysis<T>& Families<T>::prepare_voice() {
  if (voice_) return *voice_;
  const auto needs_formants = [](const std::string& name) {
    return family_kind<T>(name).has(reads_formants);
  };
  const std::vector<std::string>& names = options_.families;
  return voice_.emplace(set_, sr(), source_.framing(), options_.pitch,
                        std::any_of(names.begin(), names.end(), needs_formants));
}

template <class T>
std::optional<VoiceRun<T>> Families<T>::track_voice(const Part<T>& part,
                                                    Workspace& workspace) const {
  if (!voice_) return std::nullopt;
  return std::optional<VoiceRun<T>>(std::in_place, *voice_, source_.framing(), part, workspace);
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
auto Families<T>::tuned_family() const -> const Family* {
  for (const Family& family : list_)
    if (tuned_chroma_ && family.kind.input == Input::tuned_spectra) return &family;
  return nullptr;
}

template <class T>
TuningHistogram<T> Families<T>::make_histogram(Workspace& workspace) const {
  TuningOptions tuning;
  tuning.bins_per_octave = options_.chroma.filters.n_chroma;
  return {set_, options_.spectrum, tuning, source_.bins(), workspace};
}

template <class T>
void Families<T>::add_peaks(TuningHistogram<T>& histogram, const Frames<T>& frames) const {
  const bool take_roots = source_.squared() && options_.chroma.of_magnitudes;
  histogram.add(frames.tile, frames.count, take_roots);
}

template <class T>
bool Families<T>::any_has(Trait trait) const {
  return std::any_of(list_.begin(), list_.end(),
                     [=](const Family& family) { return family.kind.has(trait); });
}

template <class T>
Index Families<T>::bytes() const {
  Index total = source_.bytes() + (magnitudes_ ? magnitudes_->bytes() : 0) +
                bytes_of(options_.spectrum.stft.window, options_.projection.matrix, options_.freq) +
                (mel_ ? mel_->bytes() : 0) + (chroma_ ? chroma_->bytes() : 0) +
                (tuned_chroma_ ? tuned_chroma_->reserved_bytes() : 0) +
                (voice_ ? voice_->bytes() : 0);
  for (const Family& family : list_)
    total += family.stage ? family.stage->bytes() : family.clip->bytes();
  return total;
}

template <class T>
Sink<T> Families<T>::make_sink(const Family& family) const {
  return {kernels_, family.rows, family.kind.has(has_gaps)};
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
