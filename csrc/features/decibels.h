// Powers to decibels, and the floor under them.
#pragma once

#include <algorithm>

#include "base/error.h"
#include "options.h"

namespace pv {

struct DecibelScale {
  double amin = 1e-10, ref = 1;
};

inline void check_floor(const FloorOptions& floor) {
  if (is_set(floor.top_db))
    require(floor.top_db >= 0, "top_db=", floor.top_db, " must not be negative");
  if (is_set(floor.floor_db)) require_finite("floor_db", floor.floor_db);
}

// Returns the highest level.
template <class T>
T to_decibels(const Kernels<T>& kernels, const T* powers, Index n, const DecibelScale& scale,
              T* out) {
  const T amin = std::max(static_cast<T>(scale.amin), std::numeric_limits<T>::min());
  const T per_neper = static_cast<T>(10 / std::log(10.0)), ref = static_cast<T>(scale.ref);
  // The reference goes through the same logarithm, so that it comes out as exactly 0 dB.
  T ref_level = 0;
  if (ref != 1 || amin > 1) kernels.scaled_log(&ref, 1, amin, per_neper, 0, &ref_level);
  return kernels.scaled_log(powers, n, amin, per_neper, -ref_level, out);
}

template <class T>
void apply_floor(const Kernels<T>& kernels, T* levels, Index n, const FloorOptions& floor,
                 T loudest) {
  const double lowest = is_set(floor.floor_db) ? floor.floor_db : loudest - floor.top_db;
  if (is_set(lowest)) kernels.clamp_below(levels, n, static_cast<T>(lowest));
}

}  // namespace pv
