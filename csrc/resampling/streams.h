// The resampler as a plan and as a stream, alone or in front of another stream.
#pragma once

#include "plan.h"
#include "resampling/resampler.h"

namespace pv {

// Signal to signal. Its streams have one row, and their frames are samples. `padded` asks for
// Resampler::length, rather than unpadded_length.
PlanPtr make_resampler(const Target& target, const ResamplerOptions& options, bool padded);

// Feeds what `resampler` gives into `features`. `ratio` is the first's outputs per input.
std::unique_ptr<Stream> chain_streams(const KernelSet& set, std::unique_ptr<Stream> resampler,
                                      std::unique_ptr<Stream> features, double ratio);

}  // namespace pv
