// The feature families by name, with the spectra and the tables that their stages share.
#pragma once

#include <memory>
#include <optional>

#include "features/stage.h"
#include "tables/per_tuning.h"

namespace pv {

template <class T>
class Families {
 public:
  struct Family {
    std::string name;
    Index first_row, rows;
    std::unique_ptr<const Stage<T>> stage;  // null for tonnetz, which needs the whole signal
  };

  Families(const KernelSet& set, const FeatureOptions& options);
  Families(const Families&) = delete;

  const FeatureOptions& options() const { return options_; }
  const SpectrumSource<T>& source() const { return source_; }
  const std::vector<Family>& list() const { return list_; }
  const Family* find(const char* name) const;
  Index rows() const { return list_.back().first_row + list_.back().rows; }
  Index bytes() const;
  const std::string& warning() const { return warning_; }
  // Whether some family scales every frame up, however faint.
  bool needs_denormals() const { return needs_denormals_; }

  Sink<T> make_sink(const Family& family) const;
  // Its chroma filters are at the fixed tuning, or else at none.
  Block<T> make_block(double power, Workspace& workspace) const;
  const Filterbank<T>& tuned_chroma(Tuning tuning, std::unique_ptr<Filterbank<T>>& spare) const;

 private:
  std::unique_ptr<const Stage<T>> make_stage(const std::string& name);
  const Filterbank<T>& mel();
  Filterbank<T> build_chroma(double tuning) const;
  std::vector<double> frequencies() const;

  const KernelSet& set_;
  const Kernels<T>& kernels_;
  FeatureOptions options_;
  SpectrumSource<T> source_;
  std::optional<Filterbank<T>> mel_, chroma_;
  std::optional<PerTuning<Filterbank<T>>> tuned_chroma_;
  std::vector<Family> list_;
  std::string warning_;
  bool needs_denormals_;
};

}  // namespace pv
