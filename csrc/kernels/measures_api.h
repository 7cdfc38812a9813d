// The kernels that measure voices, as the core may call them. Included by api.h.
#pragma once

namespace pv {

template <class T>
struct MeasureKernels {};

}  // namespace pv
