// Filter tables before they are packed for a kernel: rows that are zero outside one band.
#pragma once

#include <vector>

#include "base/numbers.h"

namespace pv {

struct BandedRow {
  Index begin = 0;
  std::vector<double> weights;
  Index end() const { return begin + length_of(weights); }
};

struct Matrix {
  Index columns = 0;
  std::vector<BandedRow> rows;

  static Matrix zeros(Index n_rows, Index n_columns);
  static Matrix from_dense(const std::vector<double>& values, Index n_columns);
  // Writes the bands into a row-major array that is already zero.
  void scatter(double* dense) const;
};

// Accepts kUnset, -inf, 0, a positive number or inf.
void require_norm(double norm);

// Divides by the given norm of the values, unless that is zero or `norm` is unset.
void normalize(double* values, Index n, double norm);

}  // namespace pv
