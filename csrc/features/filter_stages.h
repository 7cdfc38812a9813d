// The families that are filterbanks on a spectrum: mel, MFCC, chroma and plain projections.
#pragma once

#include "base/dispatch.h"
#include "features/stage.h"

namespace pv {

template <class T>
class PowerStage final : public Stage<T> {
 public:
  explicit PowerStage(Index bins) : Stage<T>({bins}) {}
  const T* measure(Block<T>& block, T*) const override { return block.spectrum(2); }
};

template <class T>
class MelStage final : public Stage<T> {
 public:
  MelStage(const Filterbank<T>& filters, double power, bool logarithmic)
      : Stage<T>({filters.rows(), 0, logarithmic, filters.rows()}),
        filters_(filters),
        power_(power) {}

  const T* measure(Block<T>& block, T*) const override { return block.mel(filters_, power_); }

 private:
  const Filterbank<T>& filters_;
  double power_;
};

template <class T>
class MfccStage final : public Stage<T> {
 public:
  MfccStage(const Kernels<T>& kernels, const Filterbank<T>& filters, double power,
            const Matrix& dct)
      : Stage<T>({length_of(dct.rows), length_of(dct.rows) + kWideGroup, 1, filters.rows()}),
        filters_(filters),
        power_(power),
        dct_(kernels, dct) {}

  const T* measure(Block<T>& block, T*) const override { return block.mel(filters_, power_); }
  const T* finish(const T* levels, T* scratch) const override {
    dct_.apply(levels, scratch);
    return scratch;
  }
  Index bytes() const override { return dct_.bytes(); }

 private:
  const Filterbank<T>& filters_;
  double power_;
  Filterbank<T> dct_;
};

// Zeroes values below `threshold`, then normalises each frame. Either may be unset.
template <class T>
void threshold_and_normalize(const Kernels<T>& kernels, T* tile, Index rows, double threshold,
                             double norm) {
  if (is_set(threshold)) kernels.zero_below(tile, rows * kernels.lanes, static_cast<T>(threshold));
  if (is_set(norm)) kernels.normalize_tile(tile, rows, static_cast<T>(norm));
}

template <class T>
class ChromaStage final : public Stage<T> {
 public:
  ChromaStage(const Kernels<T>& kernels, const ChromaOptions& options)
      : Stage<T>({options.filters.n_chroma, options.filters.n_chroma + kWideGroup}),
        kernels_(kernels),
        options_(options) {
    require_norm(options.norm);
  }

  const T* measure(Block<T>& block, T* scratch) const override {
    block.chroma_filters->apply(block.spectrum(options_.of_magnitudes ? 1 : 2), scratch);
    threshold_and_normalize(kernels_, scratch, this->shape.rows, kUnset, options_.norm);
    return scratch;
  }

 private:
  const Kernels<T>& kernels_;
  ChromaOptions options_;
};

template <class T>
class ProjectionStage final : public Stage<T> {
 public:
  // `options.matrix` is not read.
  ProjectionStage(const Kernels<T>& kernels, const Matrix& matrix, const ProjectionOptions& options)
      : Stage<T>({length_of(matrix.rows), length_of(matrix.rows) + kWideGroup + matrix.columns}),
        kernels_(kernels),
        filters_(kernels, matrix),
        input_rows_(matrix.columns),
        input_norm_(options.input_norm),
        threshold_(options.threshold),
        norm_(options.norm) {
    require_norm(options.norm);
  }

  const T* project(const T* tile, T* scratch) const {
    if (is_set(input_norm_)) {
      T* copy = scratch + filters_.padded_rows() * kernels_.lanes;
      std::copy_n(tile, input_rows_ * kernels_.lanes, copy);
      kernels_.normalize_tile(copy, input_rows_, static_cast<T>(input_norm_));
      tile = copy;
    }
    filters_.apply(tile, scratch);
    threshold_and_normalize(kernels_, scratch, filters_.rows(), threshold_, norm_);
    return scratch;
  }

  const T* measure(Block<T>& block, T* scratch) const override {
    return project(block.tile(), scratch);
  }
  Index bytes() const override { return filters_.bytes(); }

 private:
  const Kernels<T>& kernels_;
  Filterbank<T> filters_;
  Index input_rows_;
  double input_norm_, threshold_, norm_;
};

}  // namespace pv
