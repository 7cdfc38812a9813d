// A long clip through the same stages and clip families as the one-shot plan.
#pragma once

#include "features/families.h"
#include "long_clip.h"

namespace pv {

// The last push fills `pooled` as Plan::run_pooled does.
std::unique_ptr<LongClip> open_feature_parts(std::shared_ptr<const Families<float>> families,
                                             const Array& pooled);

}  // namespace pv
