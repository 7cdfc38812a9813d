#include "transforms/decimator.h"

#include "transforms/framing.h"

namespace pv {
namespace {

constexpr Index kBlock = 2048;

double bessel_i0(double x) {
  double term = 1, sum = 1;
  for (int k = 1; term > 1e-17 * sum; ++k) sum += term *= x * x / (4.0 * k * k);
  return sum;
}

}  // namespace

template <class T>
Decimator<T>::Decimator(const KernelSet& set, const Lowpass& filter, double gain)
    : kernels_(kernels_for<T>(set)),
      guard_(round_up(filter.half_length, 32) / 2),
      forward_(set, kBlock),
      inverse_(set, kBlock / 2),
      response_(kBlock) {
  Workspace workspace;
  T *re = forward_.take_scratch(workspace), *im = re + forward_.view().plane_size;
  for (Index t = 0; t <= filter.half_length; ++t) {
    const double place = t / (filter.half_length + 1.0);
    const double sinc = t == 0 ? filter.cutoff : std::sin(kPi * filter.cutoff * t) / (kPi * t);
    re[t] = re[(kBlock - t) % kBlock] =
        static_cast<T>(sinc * bessel_i0(filter.beta * std::sqrt(1 - place * place)));
  }
  forward_.run(re, im, re, im, re);
  for (Index k = 0; k < kBlock; ++k) response_[k] = static_cast<T>(re[k] * gain / re[0] / kBlock);
}

// Overlap-save. The filter is real, so two blocks go through at once as real and imaginary parts.
// Dropping every second sample adds the two halves of the spectrum.
template <class T>
void Decimator<T>::run(const T* in, Index n_in, T* out, Index n_out, Workspace& workspace) const {
  const Workspace::Scope scope(workspace);
  const Index step = kBlock / 2 - 2 * guard_;
  const Framing blocks{kBlock, 4 * step, 0, 0};
  FrameReader<T> readers[] = {{kernels_, blocks, workspace}, {kernels_, blocks, workspace}};
  T* scratch = forward_.take_scratch(workspace);
  T* planes[] = {scratch, scratch + forward_.view().plane_size};
  T* inverse_scratch = inverse_.take_scratch(workspace);

  for (Index first = 0; first < n_out; first += 2 * step) {
    const auto read = [&](Index part) {
      return readers[part].read(in, n_in, 2 * (first + part * step - guard_));
    };
    forward_.run(read(0), read(1), planes[0], planes[1], scratch);
    for (T* plane : planes) {
      kernels_.multiply(plane, response_.data(), kBlock, plane);
      kernels_.add(plane, plane + kBlock / 2, kBlock / 2, plane);
    }
    inverse_.run(planes[1], planes[0], planes[1], planes[0], inverse_scratch);
    for (Index part = 0; part < 2; ++part) {
      const Index begin = std::min(first + part * step, n_out);
      std::copy_n(planes[part] + guard_, std::min(step, n_out - begin), out + begin);
    }
    workspace.progress(2 * kBlock);
  }
}

template class Decimator<float>;
template class Decimator<double>;

}  // namespace pv
