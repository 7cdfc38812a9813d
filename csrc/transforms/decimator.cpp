#include "transforms/decimator.h"

#include "transforms/framing.h"

namespace pv {
namespace {

// A Kaiser-windowed sinc, fitted to soxr's impulse response: their gains differ by under 5e-5.
constexpr Index kHalfLength = 192;
constexpr double kCutoff = 0.47843591, kBeta = 12.84190468;

constexpr Index kBlock = 2048;
constexpr Index kOutputsPerBlock = kBlock / 2 - kHalfLength;

double bessel_i0(double x) {
  double term = 1, sum = 1;
  for (int k = 1; term > 1e-17 * sum; ++k) sum += term *= x * x / (4.0 * k * k);
  return sum;
}

}  // namespace

template <class T>
Decimator<T>::Decimator(const KernelSet& set, double gain)
    : kernels_(kernels_for<T>(set)), forward_(set, kBlock), inverse_(set, kBlock / 2), response_(kBlock / 2) {
  static_assert(kHalfLength == 2 * kMargin);
  Workspace workspace;
  T *re = forward_.take_scratch(workspace), *im = re + forward_.view().plane_size;
  for (Index t = 0; t <= kHalfLength; ++t) {
    const double place = t / (kHalfLength + 1.0);
    const double sinc = t == 0 ? kCutoff : std::sin(kPi * kCutoff * t) / (kPi * t);
    re[t] = re[(kBlock - t) % kBlock] = static_cast<T>(sinc * bessel_i0(kBeta * std::sqrt(1 - place * place)));
  }
  forward_.run(re, im, re, im, re);
  const double scale = gain / re[0] / kBlock;
  for (Index k = 0; k < kBlock / 2; ++k)
    response_[k] = static_cast<T>(re[k < kBlock / 4 ? k : k + kBlock / 2] * scale);
}

// Overlap-save. The filter is real, so two blocks go through at once as real and imaginary
// parts, and it stops at the new Nyquist frequency, so the upper half of the bins is dropped.
template <class T>
Signal<T> Decimator<T>::run(const Signal<T>& in, T* buffer, Workspace& workspace) const {
  const Workspace::Scope scope(workspace);
  const Framing blocks{kBlock, 0, 0};
  FrameReader<T> readers[] = {{kernels_, blocks, workspace}, {kernels_, blocks, workspace}};
  T* scratch = forward_.take_scratch(workspace);
  T* planes[] = {scratch, scratch + forward_.view().plane_size};
  T* inverse_scratch = inverse_.take_scratch(workspace);

  const Index size = buffer_size(in.length);
  for (Index first = 0; first < size; first += 2 * kOutputsPerBlock) {
    const auto read = [&](Index part) {
      const Index start = 2 * (first + part * kOutputsPerBlock - kMargin) - kHalfLength;
      return readers[part].read(in.samples - in.margin, in.length + 2 * in.margin, start + in.margin);
    };
    forward_.run(read(0), read(1), planes[0], planes[1], scratch);
    constexpr Index quarter = kBlock / 4;
    for (T* plane : planes) {
      kernels_.multiply(plane, response_.data(), quarter, plane);
      kernels_.multiply(plane + 3 * quarter, response_.data() + quarter, quarter, plane + quarter);
    }
    inverse_.run(planes[1], planes[0], planes[1], planes[0], inverse_scratch);
    for (Index part = 0; part < 2; ++part) {
      const Index begin = std::min(first + part * kOutputsPerBlock, size);
      std::copy_n(planes[part] + kMargin, std::min(kOutputsPerBlock, size - begin), buffer + begin);
    }
    workspace.progress(2 * kBlock);
  }
  return {buffer + kMargin, divide_up(in.length, 2), kMargin};
}

template class Decimator<float>;
template class Decimator<double>;

}  // namespace pv
