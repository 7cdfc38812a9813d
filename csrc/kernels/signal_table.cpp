// Compiled once per instruction set, under the rules of table.cpp.
#include "kernels/signal_api.h"

namespace pv::PV_ISA {

extern const SignalKernels<float> signal_f32;
extern const SignalKernels<double> signal_f64;
constexpr SignalKernels<float> signal_f32{};
constexpr SignalKernels<double> signal_f64{};

}  // namespace pv::PV_ISA
