// Glottal pulses: where each cycle of the voice peaks, and how strong it is.
#pragma once

#include "measures/voice_tracks.h"

namespace pv {

struct Pulse {
  double place;      // in samples
  double amplitude;  // the root mean square close around it
  double likeness;   // the correlation of its cycle with the one before, or 0 if there is none
};

// From the middle of each voiced stretch, steps outwards to the most similar neighbouring cycle
// (waveform matching, Titze and Liang 1993).
template <class T>
std::vector<Pulse> find_pulses(const VoiceTracks<T>& tracks, const Signal<T>& signal, Index n_steps,
                               Workspace& workspace);

}  // namespace pv
