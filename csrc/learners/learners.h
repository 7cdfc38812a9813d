// The inner loops of the classifiers and of feature selection. They are not part of pyvoice.h.
#pragma once

#include <cstdint>

#include "kernels/api.h"

namespace pv {

// K*'s scale for each query on one feature. `values` are ascending; `queries` had best be too.
void kstar_scales(const Kernels<double>& kernels, const double* values, Index n,
                  const double* queries, Index n_queries, double blend, double* scales);

constexpr int kForestBins = 64;

// Rows whose features are bins. A column holds the training rows, then the test rows.
struct BinnedRows {
  const std::uint8_t* bins;  // [feature][row]
  const std::int32_t* labels;
  Index n_features, n_train, n_test, n_classes;
};

// Adds each tree's class shares for the test rows to `votes`, [test row][class].
void forest_votes(const BinnedRows& rows, Index n_trees, std::uint64_t seed, double* votes);

// The places of the k smallest of offsets[i] + row[i].
void smallest(const float* row, const float* offsets, Index n, Index k, std::int64_t* places);

}  // namespace pv
