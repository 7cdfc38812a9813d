// Derivatives along a series, from polynomials fitted around each point (Savitzky and Golay 1964).
#include <numeric>

#include "base/dispatch.h"
#include "plan.h"

namespace pv {
namespace {

template <class T>
class LocalFitPlan final : public Plan {
 public:
  LocalFitPlan(const KernelSet& set, const std::vector<double>& matrix)
      : kernels_(kernels_for<T>(set)),
        width_(std::lrint(std::sqrt(matrix.size()))),
        matrix_(matrix.begin(), matrix.end()) {}

  Index rows() const override { return 1; }
  Index columns(Index n) const override {
    require(n >= width_, "width=", width_, " exceeds the ", n,
            " frames of the data; lower it or use mode='nearest'");
    return n;
  }
  Index bytes() const override { return bytes_of(matrix_); }

 private:
  void compute(const Array& in, const Array& out, Workspace&) const override {
    require_finite_values(kernels_, in.channel<const T>(0), in.size());
    const Index half = width_ / 2, last_window = in.columns - width_;
    const auto fit = [&](Index row, const T* window) {
      return std::inner_product(window, window + width_, &matrix_[row * width_], T{});
    };
    for (Index channel = 0; channel < in.channels; ++channel) {
      const T* series = in.channel<const T>(channel);
      T* fitted = out.channel<T>(channel);
      kernels_.correlate(series, last_window + 1, &matrix_[half * width_], width_, fitted + half);
      for (Index i = 0; i < half; ++i) {
        fitted[i] = fit(i, series);
        fitted[last_window + half + 1 + i] = fit(half + 1 + i, series + last_window);
      }
    }
  }

  const Kernels<T>& kernels_;
  Index width_;
  std::vector<T> matrix_;
};

}  // namespace

PlanPtr make_local_fit(const Target& target, const std::vector<double>& matrix) {
  return make_plan<LocalFitPlan>(target, matrix);
}

}  // namespace pv
