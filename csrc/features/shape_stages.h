// Families that give one number for the shape of each spectrum.
#pragma once

#include <memory>

#include "features/stage.h"

namespace pv {

// centroid, bandwidth, rolloff, flatness, entropy or dominant; null for any other name.
template <class T>
std::unique_ptr<const Stage<T>> make_shape_stage(const Kernels<T>& kernels, const std::string& name,
                                                 const std::vector<double>& hz,
                                                 const ShapeOptions& options);

}  // namespace pv
