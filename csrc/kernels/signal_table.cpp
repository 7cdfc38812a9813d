// Compiled once per instruction set, under the rules of table.cpp.
#include "kernels/gain_control.h"
#include "kernels/lattice.h"
#include "kernels/periods.h"
#include "kernels/phases.h"
#include "kernels/unmixing.h"
#include "kernels/viterbi.h"

namespace pv::PV_ISA {

template <class T>
constexpr SignalKernels<T> signal_kernels() {
  SignalKernels<T> table{};
#define PV_ENTRY(name) table.name = name
  PV_ENTRY(normalize_differences);
  PV_ENTRY(first_periods);
  PV_ENTRY(list_dips);
  PV_ENTRY(to_polar);
  PV_ENTRY(from_turns);
  PV_ENTRY(advance_phases);
  PV_ENTRY(impose_magnitudes);
  PV_ENTRY(interleave_rows);
  PV_ENTRY(unmix_tile);
  PV_ENTRY(lattice_stage);
  PV_ENTRY(take_shares);
  PV_ENTRY(best_departures);
  PV_ENTRY(best_arrivals);
  PV_ENTRY(best_arrival);
  PV_ENTRY(control_gain);
#undef PV_ENTRY
  return table;
}

extern const SignalKernels<float> signal_f32;
extern const SignalKernels<double> signal_f64;
constexpr SignalKernels<float> signal_f32 = signal_kernels<float>();
constexpr SignalKernels<double> signal_f64 = signal_kernels<double>();

}  // namespace pv::PV_ISA
