// The families of one plan, with the spectra and the tables that they share.
#pragma once

#include <optional>

#include "features/catalogue.h"
#include "features/voice_run.h"
#include "tables/per_tuning.h"
#include "transforms/tuning.h"

namespace pv {

template <class T>
class Families {
 public:
  struct Family {
    const FamilyKind<T>& kind;
    Index first_row, rows;
    // One of these, as its kind says.
    std::unique_ptr<const Stage<T>> stage;
    std::unique_ptr<const ClipFamily<T>> clip;
  };

  // If the options do not suit some families, the one error names them all.
  Families(const KernelSet& set, const FeatureOptions& options);
  Families(const Families&) = delete;

  const KernelSet& kernel_set() const { return set_; }
  const Kernels<T>& kernels() const { return kernels_; }
  const FeatureOptions& options() const { return options_; }
  double sr() const { return options_.spectrum.sr; }
  const SpectrumSource<T>& source() const { return source_; }
  const std::vector<Family>& list() const { return list_; }
  Index rows() const { return list_.back().first_row + list_.back().rows; }
  Index bytes() const;
  const std::string& warning() const { return warning_; }
  bool any_has(Trait trait) const;

  Sink<T> make_sink(const Family& family) const;
  // Its chroma filters are at the fixed tuning, or else at none.
  Block<T> make_block(double power, Workspace& workspace) const;

  // The family that must wait for the clip's tuning, if there is one, and what it then needs.
  const Family* tuned_family() const;
  TuningHistogram<T> make_histogram(Workspace& workspace) const;
  void add_peaks(TuningHistogram<T>& histogram, const Frames<T>& frames) const;
  const SpectrumSource<T>& tuned_source() const { return magnitudes_ ? *magnitudes_ : source_; }
  const Filterbank<T>& tuned_chroma(Tuning tuning, std::unique_ptr<Filterbank<T>>& spare) const;

  // Null unless some family reads the pitch.
  const VoiceAnalysis<T>* voice() const { return voice_ ? &*voice_ : nullptr; }
  // What those families share in one part of a channel, if there are any.
  std::optional<VoiceRun<T>> track_voice(const Part<T>& part, Workspace& workspace) const;

  // For the makers in catalogue.cpp.
  const Filterbank<T>& mel();
  void prepare_chroma();
  const VoiceAnalysis<T>& prepare_voice();
  std::vector<double> frequencies() const;

 private:
  void add(const FamilyKind<T>& kind);
  Filterbank<T> build_chroma(double tuning) const;

  const KernelSet& set_;
  const Kernels<T>& kernels_;
  FeatureOptions options_;
  SpectrumSource<T> source_;
  std::optional<SpectrumSource<T>> magnitudes_;
  std::optional<Filterbank<T>> mel_, chroma_;
  std::optional<PerTuning<Filterbank<T>>> tuned_chroma_;
  std::optional<VoiceAnalysis<T>> voice_;
  std::vector<Family> list_;
  std::string warning_;
};

}  // namespace pv
