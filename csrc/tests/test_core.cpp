// What the C API does not reach: the vector logarithm and exponential, and the resampler's streams.
#include "base/dispatch.h"
#include "counted_heap.h"
#include "resampling/streams.h"
#include "support.h"

using pv::Index;

template <class T>
static long double worst_error_in_ulps(const std::vector<T>& inputs, const std::vector<T>& found,
                                       long double (*exact)(long double)) {
  long double worst = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const long double expected = exact(inputs[i]);
    const long double ulp = std::ldexp(std::numeric_limits<T>::epsilon(), std::ilogb(expected));
    worst = std::max(worst, std::abs(found[i] - expected) / ulp);
  }
  return worst;
}

template <class T>
static void exp_and_log_keep_their_stated_errors(const pv::Kernels<T>& kernels, T limit) {
  constexpr Index n = 20001;
  std::vector<T> x(n), powers(n), logs(n);
  for (const T range : {limit, T{1}}) {
    for (Index i = 0; i < n; ++i) x[i] = range * (2 * i + 1 - n + T{0.5}) / (n + 1);
    kernels.exponential(x.data(), n, powers.data());
    CHECK(worst_error_in_ulps(x, powers, std::exp) <= 2);
    kernels.scaled_log(powers.data(), n, std::numeric_limits<T>::min(), 1, 0, logs.data());
    CHECK(worst_error_in_ulps(powers, logs, std::log) <= 3);
  }
  T ends[] = {0, -limit - 1, 1e9};
  kernels.exponential(ends, 3, ends);
  CHECK(ends[0] == 1 && ends[1] == 0 && std::isfinite(ends[2]) && ends[2] > std::exp(limit - 1));
}

static void a_resampler_never_allocates(const pv::KernelSet& set, double from, double to) {
  const auto stream = pv::make_resampler({&set, false}, {from, to}, true)->open_stream();
  const Samples samples = vowel(5000);
  Samples out(stream->max_frames(samples.size()));
  const Index room = out.size();
  const long before = n_allocations;
  for (int signal = 0; signal < 2; ++signal) {
    Index n_in = 0, n_out = 0;
    for (const Index n : {0, 1, 160, 5000, 7, 5000}) {
      n_in += n;
      n_out +=
          stream->process({samples.data(), pv::SampleType::float32, n}, {out.data()}, room).count;
    }
    n_out += stream->flush({out.data()}, room).count;
    CHECK(n_out == std::ceil(n_in * (to / from)));
    stream->reset();
  }
  CHECK(n_allocations == before);
}

int main() {
  for (const std::string& isa : pv::available_isas()) {
    const pv::KernelSet& set = pv::kernels_named(isa);
    exp_and_log_keep_their_stated_errors(set.f32, 87.0f);
    exp_and_log_keep_their_stated_errors(set.f64, 708.0);
  }
  for (const double from : {8000.0, 16000.0, 28000.0, 44100.0, 48000.0, 96001.5})
    a_resampler_never_allocates(pv::default_kernels(), from, 16000);
}
