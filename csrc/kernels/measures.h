// The table of the kernels that measure voices.
#pragma once

#include "kernels/simd.h"

namespace pv::PV_ISA {

template <class T>
constexpr MeasureKernels<T> measure_kernels() {
  return {};
}

}  // namespace pv::PV_ISA
