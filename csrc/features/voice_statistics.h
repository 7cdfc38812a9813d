// The measures of a voice that sum up a clip.
#pragma once

#include "features/clip_family.h"
#include "measures/voice_tracks.h"
#include "plan.h"

namespace pv {

enum class VoiceStatistics { jitter, shimmer, voice_set };

std::vector<std::string> names_of(VoiceStatistics kind);

template <class T>
std::unique_ptr<const ClipFamily<T>> make_voice_statistics(const KernelSet& set,
                                                           const VoiceAnalysis<T>& analysis,
                                                           VoiceStatistics kind);

// Signal to the times of its glottal pulses in seconds: float64, with NaN after the last.
PlanPtr make_pulses(const Target&, double sr, const PitchOptions&);

}  // namespace pv
