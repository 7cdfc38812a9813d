// Families that give one number for the shape of each spectrum.
#pragma once

#include <memory>

#include "features/stage.h"

namespace pv {

enum class ShapeMeasure { centroid, bandwidth, rolloff, flatness, entropy };

template <class T>
std::unique_ptr<const Stage<T>> make_shape_stage(const Kernels<T>& kernels, ShapeMeasure measure,
                                                 const std::vector<double>& hz,
                                                 const ShapeOptions& options);

}  // namespace pv
