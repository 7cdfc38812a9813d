// Powers to decibels, and the floor under them.
#pragma once

#include <algorithm>

#include "base/error.h"
#include "options.h"

namespace pv {

inline void check_floor(const FloorOptions& floor) {
  if (is_set(floor.top_db))
    require(floor.top_db >= 0, "top_db=", floor.top_db, " must not be negative");
  if (is_set(floor.floor_db)) require_within("floor_db", floor.floor_db, -1e4, 1e4);
}

// Returns the highest level.
template <class T>
T to_levels(const Kernels<T>& kernels, const T* values, Index n, const LogScale& scale, T* out) {
  const T amin = std::max(static_cast<T>(scale.amin), std::numeric_limits<T>::min());
  return kernels.scaled_log(values, n, amin, static_cast<T>(scale.gain),
                            static_cast<T>(scale.offset), out);
}

template <class T>
void apply_floor(const Kernels<T>& kernels, T* levels, Index n, const FloorOptions& floor,
                 T loudest) {
  const double lowest = is_set(floor.floor_db) ? floor.floor_db : loudest - floor.top_db;
  if (is_set(lowest)) kernels.clamp_below(levels, n, static_cast<T>(lowest));
}

}  // namespace pv
