#include "measures/formant_path.h"

namespace pv {
namespace {

// Higher voices mostly come from shorter tracts: the ceiling of a voice at 180 Hz, its exponent in
// the pitch, and the cost of the squared logarithm of a departure. It only breaks ties.
constexpr float kMiddleCeiling = 5560, kMiddlePitch = 180, kCeilingExponent = 0.28f;
constexpr float kOddTractCost = 2.7f;
// Of moving to the next tract, and by the logarithm of each formant's move.
constexpr float kTractChangeCost = 0.2f;
constexpr float kMoveCosts[kFormants] = {2.2f, 1.5f, 2.6f, 1.1f};
// Estimates from nearby tracts that agree within this share are averaged.
constexpr int kNearbyTracts = 2;
constexpr float kAgreement = 0.05f;

}  // namespace

FormantPath::FormantPath(double step_seconds, Index capacity, Workspace& workspace)
    : share_(static_cast<float>(step_seconds / 0.01)),
      path_(capacity, workspace),
      steps_(capacity, workspace) {
  for (int tract = 0; tract < kTracts; ++tract)
    log_ceilings_[tract] = static_cast<float>(std::log(tract_ceiling(tract) / kMiddleCeiling));
}

void FormantPath::extend(Index step, float pitch) {
  steps_[step].voiced = pitch > 0;
  if (pitch == 0) return path_.pause(step);
  const auto& now = steps_[step].evidence.rows;
  const Step* before = step > 0 && steps_[step - 1].voiced ? &steps_[step - 1] : nullptr;
  const float likeliest = kCeilingExponent * std::log(pitch / kMiddlePitch);

  Path::Costs costs;
  for (int tract = 0; tract < kTracts; ++tract) {
    const float oddness = log_ceilings_[tract] - likeliest;
    costs[tract] = share_ * (now[kMisfitRow][tract] + kOddTractCost * oddness * oddness);
  }
  path_.extend(step, costs, [&](int from) {
    Path::Costs moves;
    for (int to = 0; to < kTracts; ++to) moves[to] = kTractChangeCost * std::abs(to - from);
    for (int k = 0; before && k < kFormants; ++k) {
      const float was = before->evidence.rows[kLogHzRow + k][from];
      for (int to = 0; to < kTracts; ++to)
        moves[to] += kMoveCosts[k] * std::abs(now[kLogHzRow + k][to] - was);
    }
    return moves;
  });
}

void FormantPath::settle(Index newest, Index first, Index last) {
  path_.trace(newest, first, last, [&](Index step, int tract) { steps_[step].tract = tract; });
}

Formants FormantPath::formants(Index step) const {
  const auto& [evidence, voiced, chosen] = steps_[step];
  const int lowest = std::max(chosen - kNearbyTracts, 0);
  const int highest = std::min(chosen + kNearbyTracts, kTracts - 1);
  Formants found{};
  for (int k = 0; voiced && k < kFormants; ++k) {
    const float *log_hz = evidence.rows[kLogHzRow + k], *widths = evidence.rows[kBandwidthsRow + k];
    if (widths[chosen] == 0) break;
    float sum = 0, count = 0;
    for (int tract = lowest; tract <= highest; ++tract) {
      const bool agrees =
          widths[tract] > 0 && std::abs(log_hz[tract] - log_hz[chosen]) < kAgreement;
      sum += agrees ? log_hz[tract] : 0;
      count += agrees;
    }
    // Averaging must not put two close formants out of order.
    found.hz[k] = std::max(std::exp(sum / count), k > 0 ? found.hz[k - 1] + 1 : 0);
    found.bandwidths[k] = widths[chosen];
  }
  return found;
}

}  // namespace pv
