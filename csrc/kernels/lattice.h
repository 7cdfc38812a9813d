// One stage of a lattice filter, along a whole signal.
#pragma once

#include "kernels/shuffle.h"
#include "kernels/signal_api.h"

namespace pv::PV_ISA {

struct ShiftedDown {
  static constexpr int source(int i, int) { return i + 1; }
};

// Turns n pairs of prediction errors into the n - 1 pairs of the next order, and sums their
// products and squares. The arrays need slack, whose values do not matter if they are finite.
template <class T>
PV_FLATTEN LatticeSums lattice_stage(T* forward, T* backward, Index n, T reflection) {
  using V = Vec<T>;
  constexpr int L = kLanes<T>;
  constexpr Index kRun = 64 * L;  // so short that sums in float32 lose nothing
  LatticeSums sums{};
  V f = load(forward), b = load(backward), filtered = f + reflection * b;
  for (Index start = 0; start < n - 1; start += kRun) {
    V cross{}, forward_energy{}, backward_energy{};
    for (Index i = start, end = least(start + kRun, n - 1); i < end; i += L) {
      V new_backward = b + reflection * f;
      f = load(forward + i + L);
      b = load(backward + i + L);
      const V filtered_next = f + reflection * b;
      V new_forward = shuffle<ShiftedDown>(filtered, filtered_next);
      filtered = filtered_next;
      if (__builtin_expect(i + L > end, 0)) {
        const auto inside = lane_numbers<T>() < static_cast<T>(end - i);
        new_forward = inside ? new_forward : V{};
        new_backward = inside ? new_backward : V{};
      }
      store(forward + i, new_forward);
      store(backward + i, new_backward);
      cross += new_forward * new_backward;
      forward_energy += new_forward * new_forward;
      backward_energy += new_backward * new_backward;
    }
    sums.cross += sum_of_lanes(cross);
    sums.energy += sum_of_lanes(forward_energy + backward_energy);
  }
  return sums;
}

}  // namespace pv::PV_ISA
