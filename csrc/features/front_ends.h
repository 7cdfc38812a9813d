// The front ends of other toolkits, as settings of the same feature plan.
#pragma once

#include "options.h"

namespace pv {

FeatureOptions kaldi_features(const KaldiOptions& options);

// For audio at 16 kHz.
FeatureOptions whisper_features(Index n_mels);

}  // namespace pv
