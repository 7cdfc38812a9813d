#include "measures/perturbation.h"

#include <numeric>

namespace pv {
namespace {

// Neighbours that differ by more are a break in the voice, and not its unsteadiness.
constexpr double kLargestPeriodRatio = 1.33, kLargestAmplitudeRatio = 1.6;
// Tells a perfectly steady voice from none.
constexpr double kLeastMeasure = 1e-12;

// Periods or amplitudes. Each comes with how far to trust that it follows the one before.
class Cycles {
 public:
  explicit Cycles(double largest_ratio) : largest_ratio_(largest_ratio) {}

  void add(double value, double trust) {
    const bool continues = !values_.empty() && value < values_.back() * largest_ratio_ &&
                           values_.back() < value * largest_ratio_;
    trusts_.push_back(continues ? trust : 0);
    values_.push_back(value);
  }

  // The weighted mean of measure(values) over every `width` successive values, or else 0.
  template <class Measure>
  double average(Index width, const Measure& measure) const {
    double sum = 0, total = 0;
    for (Index first = 0; first + width <= length_of(values_); ++first) {
      const double* trusts = &trusts_[first];
      const double weight = *std::min_element(trusts + 1, trusts + width);
      if (weight > 0) sum += weight * measure(&values_[first]);
      total += weight;
    }
    return total > 0 ? std::max(sum / total, kLeastMeasure) : 0;
  }

  double mean() const {
    return average(2, [](const double* pair) { return (pair[0] + pair[1]) / 2; });
  }

  double mean_step() const {
    return average(2, [](const double* pair) { return std::abs(pair[1] - pair[0]); });
  }

  // How far a value lies from the mean of the `width` around it.
  double mean_departure(Index width) const {
    return average(width, [=](const double* values) {
      return std::abs(values[width / 2] - std::accumulate(values, values + width, 0.0) / width);
    });
  }

 private:
  double largest_ratio_;
  std::vector<double> values_, trusts_;
};

// Cycles fade out of the count as they grow unlike their neighbours, or faint beside the strongest.
// A sharp limit would let one doubtful cycle move the result.
std::vector<double> trusts_of(const std::vector<Pulse>& pulses) {
  double strongest = std::numeric_limits<double>::min();
  for (const Pulse& pulse : pulses) strongest = std::max(strongest, pulse.amplitude);
  std::vector<double> trusts;
  for (const Pulse& pulse : pulses)
    trusts.push_back(ramp(pulse.likeness, 0.35, 0.75) *
                     ramp(pulse.amplitude / strongest, 0.012, 0.05));
  return trusts;
}

}  // namespace

Jitter jitter_of(const std::vector<Pulse>& pulses, double sr) {
  const std::vector<double> trusts = trusts_of(pulses);
  Cycles periods(kLargestPeriodRatio);
  for (Index i = 1; i < length_of(pulses); ++i)
    periods.add(pulses[i].place - pulses[i - 1].place, std::min(trusts[i - 1], trusts[i]));
  const double mean = periods.mean();
  if (mean == 0) return {};
  const double step = periods.mean_step(), rap = periods.mean_departure(3) / mean;
  return {step / mean, step / sr, rap, periods.mean_departure(5) / mean, 3 * rap};
}

Shimmer shimmer_of(const std::vector<Pulse>& pulses) {
  const std::vector<double> trusts = trusts_of(pulses);
  Cycles amplitudes(kLargestAmplitudeRatio);
  for (Index i = 0; i < length_of(pulses); ++i) amplitudes.add(pulses[i].amplitude, trusts[i]);
  const double mean = amplitudes.mean();
  if (mean == 0) return {};
  const double db = amplitudes.average(
      2, [](const double* pair) { return std::abs(20 * std::log10(pair[1] / pair[0])); });
  const auto quotient = [&](Index width) { return amplitudes.mean_departure(width) / mean; };
  const double apq3 = quotient(3);
  return {amplitudes.mean_step() / mean, db, apq3, quotient(5), quotient(11), 3 * apq3};
}

}  // namespace pv
