#include "tables/matrix.h"

#include <algorithm>

#include "base/error.h"

namespace pv {

Matrix Matrix::zeros(Index n_rows, Index n_columns) {
  require(n_rows * n_columns <= kMaxTableValues, n_rows, " filters of ", n_columns,
          " values exceed the limit of ", kMaxTableValues, " values; use fewer or shorter ones");
  return {n_columns, std::vector<BandedRow>(n_rows, {0, std::vector<double>(n_columns)})};
}

Matrix Matrix::from_dense(const std::vector<double>& values, Index n_columns) {
  Matrix matrix = zeros(length_of(values) / n_columns, n_columns);
  for (Index i = 0; i < length_of(matrix.rows); ++i)
    std::copy_n(&values[i * n_columns], n_columns, matrix.rows[i].weights.begin());
  return matrix;
}

void Matrix::scatter(double* dense) const {
  for (const BandedRow& row : rows) {
    std::copy(row.weights.begin(), row.weights.end(), dense + row.begin);
    dense += columns;
  }
}

void require_norm(double norm) {
  require(!(norm < 0) || norm == -kInf, "norm=", norm,
          " is not supported; use None, 0, a positive number, inf or -inf");
}

void normalize(double* values, Index n, double norm) {
  if (!is_set(norm)) return;
  const auto fold = [=](double total, auto step) {
    for (Index i = 0; i < n; ++i) total = step(total, std::abs(values[i]));
    return total;
  };
  double size;
  if (norm == kInf) size = fold(0, [](double a, double x) { return std::max(a, x); });
  else if (norm == -kInf) size = fold(kInf, [](double a, double x) { return std::min(a, x); });
  else if (norm == 0) size = fold(0, [](double a, double x) { return a + (x > 0); });
  else if (norm == 1) size = fold(0, [](double a, double x) { return a + x; });
  else if (norm == 2) size = std::sqrt(fold(0, [](double a, double x) { return a + x * x; }));
  else
    size = std::pow(fold(0, [=](double a, double x) { return a + std::pow(x, norm); }), 1 / norm);
  if (size < std::numeric_limits<double>::min()) return;
  const double inverse = 1 / size;
  for (Index i = 0; i < n; ++i) values[i] *= inverse;
}

}  // namespace pv
