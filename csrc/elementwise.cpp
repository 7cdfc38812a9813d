#include "elementwise.h"

#include "transforms/framing.h"

namespace pv {

void check_signal(const Target& target, const Array& signal) {
  with_kernels(target, [&](const auto& kernels, auto) { require_valid_signal(kernels, signal); });
}

void to_decibels(const Target& target, const Array& in, bool amplitudes, const double* refs,
                 double amin, const FloorOptions& floor, const Array& out) {
  require_positive("amin", amin);
  check_floor(floor);
  with_kernels(target, [&](const auto& kernels, auto zero) {
    using T = decltype(zero);
    const Index n = in.rows * in.columns;
    for (Index channel = 0; channel < in.channels; ++channel) {
      const T* values = in.channel<const T>(channel);
      T* levels = out.channel<T>(channel);
      require_finite_values(kernels, values, n);
      require_finite("ref", refs[channel]);
      LogScale scale;
      scale.amin = amin;
      if (amplitudes) scale.gain *= 2;
      // The reference goes through the same logarithm, so that it comes out as exactly 0 dB.
      T ref = static_cast<T>(refs[channel]);
      scale.offset = -to_levels(kernels, &ref, 1, scale, &ref);
      const T loudest = to_levels(kernels, values, n, scale, levels);
      apply_floor(kernels, levels, n, floor, loudest);
    }
  });
}

void preemphasis(const Target& target, const Array& in, double coef, const double* states,
                 const Array& out) {
  require_finite("coef", coef);
  with_kernels(target, [&](const auto& kernels, auto zero) {
    using T = decltype(zero);
    require_valid_signal(kernels, in);
    for (Index channel = 0; channel < in.channels; ++channel) {
      const T* samples = in.channel<const T>(channel);
      T* filtered = out.channel<T>(channel);
      if (states) require_finite("zi", states[channel]);
      filtered[0] = states ? samples[0] + static_cast<T>(states[channel])
                           : first_preemphasized(samples, in.columns);
      kernels.preemphasize(samples + 1, in.columns - 1, static_cast<T>(coef), filtered + 1);
    }
  });
}

void deemphasis(const Target& target, const Array& in, double coef, const double* states,
                const Array& out) {
  require(std::abs(coef) <= 1, "coef=", coef, " would make the filter unstable; use -1 to 1");
  with_kernels(target, [&](const auto& kernels, auto zero) {
    using T = decltype(zero);
    require_valid_signal(kernels, in);
    const double pole = static_cast<T>(coef), pole_squared = pole * pole;
    for (Index channel = 0; channel < in.channels; ++channel) {
      const T* x = in.channel<const T>(channel);
      T* y = out.channel<T>(channel);
      if (states) require_finite("zi", states[channel]);
      // By default the state undoes the extrapolation that pre-emphasis starts with.
      double last =
          x[0] + (states ? states[channel] : (x[in.columns > 1] - (2 - coef) * x[0]) / (3 - coef));
      y[0] = static_cast<T>(last);
      Index t = 1;
      for (; t + 1 < in.columns; t += 2) {  // two steps at once halve the chain of dependent sums
        y[t] = static_cast<T>(x[t] + pole * last);
        last = (x[t + 1] + pole * x[t]) + pole_squared * last;
        y[t + 1] = static_cast<T>(last);
      }
      if (t < in.columns) y[t] = static_cast<T>(x[t] + pole * last);
    }
  });
}

void split_polar(const Target& target, const void* values, Index n, void* magnitudes,
                 void* phasors) {
  with_kernels(target, [&](const auto& kernels, auto zero) {
    using T = decltype(zero);
    const FlushDenormals keep(false);
    require_finite_values(kernels, static_cast<const T*>(values), 2 * n);
    kernels.split_polar(static_cast<const T*>(values), n, static_cast<T*>(magnitudes),
                        static_cast<T*>(phasors));
  });
}

void burg(const Target& target, const Array& in, const Array& out, Workspace& workspace) {
  with_kernels(target, [&](const auto& kernels, auto zero) {
    using T = decltype(zero);
    const Workspace::Scope scope(workspace);
    require_valid_signal(kernels, in);
    const Index n = in.columns, order = out.columns - 1;
    T *forward = workspace.take<T>(row_stride(n)), *backward = workspace.take<T>(row_stride(n));
    for (T* errors : {forward, backward}) std::fill(errors + n, errors + row_stride(n), T{});
    double* filter = workspace.take<double>(order + 1);
    for (Index channel = 0; channel < in.channels; ++channel) {
      for (T* errors : {forward, backward}) std::copy_n(in.channel<const T>(channel), n, errors);
      std::fill_n(filter, order + 1, 0.0);
      filter[0] = 1;
      T reflection = 0;
      for (Index stage = 1; stage <= std::min(order, n - 1); ++stage) {
        const auto sums =
            kernels.signal->lattice_stage(forward, backward, n + 1 - stage, reflection);
        reflection = sums.energy > 0 ? static_cast<T>(-2 * sums.cross / sums.energy) : 0;
        for (Index low = 0, high = stage; low <= high; ++low, --high) {  // Levinson's recursion
          const double early = filter[low], late = filter[high];
          filter[low] = early + reflection * late;
          filter[high] = late + reflection * early;
        }
        workspace.progress(n / 16 + stage);
      }
      std::copy_n(filter, order + 1, out.channel<T>(channel));
    }
  });
}

void pcen(const Target& target, const Array& in, const Array& ref, double* states,
          const GainControl& options, const Array& out) {
  require_non_negative("gain", options.gain);
  require_non_negative("bias", options.bias);
  require_non_negative("power", options.power);
  require_positive("eps", options.eps);
  require_within("b", options.b, 0, 1);
  const FlushDenormals flush;
  const Kernels<double>& kernels = target.kernels->f64;
  const double kept = 1 - options.b;
  for (Index channel = 0; channel < in.channels; ++channel) {
    const double* energies = in.channel<const double>(channel);
    const double* heard = ref.channel<const double>(channel);
    double* levels = out.channel<double>(channel);
    require_finite_values(kernels, energies, in.columns);
    require_finite_values(kernels, heard, in.columns);
    require_non_negative("zi", states[channel]);
    double state = states[channel];
    for (Index t = 0; t < in.columns; ++t) {
      levels[t] = options.b * heard[t] + state;
      state = kept * levels[t];
    }
    states[channel] = state;
    kernels.signal->control_gain(energies, levels, in.columns, options, levels);
  }
}

}  // namespace pv
