// Choosing a pitch, or none, at each step: the best path through the candidates (Boersma 1993),
// with voicing judged against the recording's own level and background.
#pragma once

#include "measures/best_path.h"
#include "measures/pitch_candidates.h"

namespace pv {

// What has been heard on one side of a step, or on both.
struct Surroundings {
  float voice_level = -200, background = 200;  // in dB of full scale
  float octaves_sum = 0, weight = 0;           // whose ratio is the usual pitch

  Surroundings joined(const Surroundings& other) const {
    return {std::max(voice_level, other.voice_level), std::min(background, other.background),
            octaves_sum + other.octaves_sum, weight + other.weight};
  }
};

// Keeps the surroundings up to date, going either way in time.
class SurroundingsFollower {
 public:
  explicit SurroundingsFollower(double step_seconds);
  const Surroundings& hear(const PitchEvidence& evidence);

 private:
  // Levels are judged by stretches, so that neither a click nor a dropout counts.
  struct Stretch {
    float quietest = 200, loudest = -200, least_height = 1;
    Index steps = 0;
  };

  float seconds_;
  Index stretch_steps_;
  Stretch stretch_;
  Surroundings heard_;
};

class PitchPath {
 public:
  PitchPath(const PitchOptions& options, double step_seconds, Index capacity, Workspace& workspace);

  void reset();
  // Where the evidence of a step must be before the path is extended to it.
  PitchEvidence& evidence(Index step) { return evidence_[step]; }
  // With only what came before it.
  void extend(Index step);
  // Through a whole recording, with what comes on both sides of each step.
  void extend_through(Index n_steps, Workspace& workspace);
  // Fixes the pitch of steps `first` to `last`, by the path up to `newest`.
  void settle(Index newest, Index first, Index last);
  // 0 if the step is unvoiced.
  float hz(Index step) const { return hz_[step]; }

 private:
  static constexpr int kUnvoiced = kPitchCandidates;
  using Path = BestPath<kPitchCandidates + 1>;

  void extend(Index step, const Surroundings& around, float expected_level);
  float height_needed(const PitchEvidence& now, const Surroundings& around,
                      float expected_level) const;

  double step_seconds_;
  float least_height_;
  SurroundingsFollower follower_;
  Path path_;
  Ring<PitchEvidence> evidence_;
  Ring<float> hz_;
};

}  // namespace pv
