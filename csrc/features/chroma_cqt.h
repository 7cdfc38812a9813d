// Chroma from the magnitudes of a constant-Q transform.
#pragma once

#include "transforms/cqt.h"

namespace pv {

template <class T>
class ChromaCqt {
 public:
  ChromaCqt(const KernelSet& set, double sr, const ChromaCqtOptions& options);

  const Cqt<T>& cqt() const { return cqt_; }

  // The tiles of all frames, one after another, in the workspace.
  const T* run(const CqtTable<T>& table, const T* samples, Index n, Workspace& workspace) const;

 private:
  const Kernels<T>& kernels_;
  ChromaCqtOptions options_;
  Cqt<T> cqt_;
  std::vector<std::int32_t> classes_;
};

}  // namespace pv
