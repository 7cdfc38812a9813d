// A stream over the same stages as the one-shot plan.
#pragma once

#include "features/families.h"
#include "stream.h"

namespace pv {

std::unique_ptr<Stream> open_feature_stream(std::shared_ptr<const Families<float>> families);

}  // namespace pv
