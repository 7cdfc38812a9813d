#include "measures/pitch_path.h"

namespace pv {
namespace {

constexpr float kSilentLevel = -100;  // below the last bit of 16-bit audio
constexpr double kStretchSeconds = 0.03;
// In dB a second. The voice's level stops falling some way above the background, so that a hum
// does not become the voice in a long pause.
constexpr float kVoiceFall = 3, kBackgroundRise = 2, kLeastContrast = 30;
constexpr float kPitchMemorySeconds = 1.5;
// A stream that has heard nothing louder yet takes a steady sound far below this for background.
constexpr float kUsualVoiceLevel = -25;

// Costs are in units of correlation, for a step of 10 ms.
constexpr float kJumpCost = 0.5f;          // by the octave
constexpr float kFreeJump = 0.02f;         // in octaves
constexpr float kSwitchCost = 0.3f;        // between voiced and unvoiced
constexpr float kLowPitchCost = 0.02f;     // by the octave, since a period's multiples fit too
constexpr float kMultipleCost = 0.15f;     // on top of that, below a clear pitch
constexpr float kStrayCost = 0.55f;        // by the octave, of a doubtful pitch far from the usual
constexpr float kFreeStray = 0.45f;        // in octaves
constexpr float kClearHeight = 0.98f;      // from which a pitch is not in doubt
constexpr float kSoftCost = 0.0055f;       // by the dB below the voice's level
constexpr float kFaintCost = 0.02f;        // the same, further down
constexpr float kFaintFrom = 21.f;         // dB
constexpr float kBackgroundCost = 0.75f;   // of a periodic sound no louder than the background
constexpr float kBackgroundMargin = 4.5f;  // dB
constexpr float kNoiseAllowance = 0.1f;  // in a recording whose background is as loud as its voice
constexpr float kRiseCost = 0.044f;      // by the dB: bursts come before voicing
constexpr float kDipCost = 0.06f;        // by the dB below the sound on either side
constexpr float kHighPitchCost = 0.3f;   // by the octave, of a doubtful pitch above that of speech
constexpr float kHighOctaves = 8.3f;     // 315 Hz

}  // namespace

SurroundingsFollower::SurroundingsFollower(double step_seconds)
    : seconds_(static_cast<float>(step_seconds)),
      stretch_steps_(std::max<Index>(1, std::lrint(kStretchSeconds / step_seconds))) {}

const Surroundings& SurroundingsFollower::hear(const PitchEvidence& evidence) {
  const float resting_level = std::min(heard_.voice_level, heard_.background + kLeastContrast);
  heard_.voice_level = std::max(heard_.voice_level - kVoiceFall * seconds_, resting_level);
  heard_.background += kBackgroundRise * seconds_;

  stretch_.quietest = std::min(stretch_.quietest, evidence.level);
  stretch_.loudest = std::max(stretch_.loudest, evidence.level);
  stretch_.least_height = std::min(stretch_.least_height, evidence.clarity);
  if (++stretch_.steps == stretch_steps_) {
    if (stretch_.quietest > kSilentLevel)
      heard_.background = std::min(heard_.background, stretch_.loudest);
    if (stretch_.least_height > 0.5f)
      heard_.voice_level = std::max(heard_.voice_level, stretch_.quietest);
    stretch_ = {};
  }

  const float kept = std::max(0.f, 1 - seconds_ / kPitchMemorySeconds);
  const float weight = evidence.heights[0] > 0.75f ? std::exp2(evidence.level / 6) : 0;
  heard_.weight = heard_.weight * kept + weight;
  heard_.octaves_sum = heard_.octaves_sum * kept + weight * evidence.octaves[0];
  return heard_;
}

PitchPath::PitchPath(const PitchOptions& options, double step_seconds, Index capacity,
                     Workspace& workspace)
    : step_seconds_(step_seconds),
      least_height_(static_cast<float>(1 - options.voicing_threshold)),
      follower_(step_seconds),
      path_(capacity, workspace),
      evidence_(capacity, workspace),
      hz_(capacity, workspace) {}

void PitchPath::reset() {
  follower_ = SurroundingsFollower(step_seconds_);
  path_.reset();
}

void PitchPath::extend(Index step) {
  const Surroundings& before = follower_.hear(evidence_[step]);
  extend(step, before, std::max(before.voice_level, kUsualVoiceLevel));
}

void PitchPath::extend_through(Index n_steps, Workspace& workspace) {
  const Workspace::Scope scope(workspace);
  Surroundings* after = workspace.take<Surroundings>(n_steps);
  SurroundingsFollower backwards(step_seconds_);
  for (Index step = n_steps - 1; step >= 0; --step) after[step] = backwards.hear(evidence_[step]);
  for (Index step = 0; step < n_steps; ++step) {
    const Surroundings around = follower_.hear(evidence_[step]).joined(after[step]);
    extend(step, around, around.voice_level);
  }
}

// The correlation at which a candidate is as likely as no pitch at all.
float PitchPath::height_needed(const PitchEvidence& now, const Surroundings& around,
                               float expected_level) const {
  if (now.level < kSilentLevel) return 10;
  const float softness = std::max(around.voice_level - now.level, 0.f);
  const float is_background = ramp(now.level - around.background, kBackgroundMargin, 1.f) *
                              ramp(expected_level - now.level, 12.f, 20.f);
  const bool has_voice = expected_level > kSilentLevel;
  const float noisiness = has_voice ? ramp(expected_level - around.background, 40.f, 0.f) : 0;
  return least_height_ - (now.clarity - now.heights[0]) +
         kSoftCost * std::min(softness, kFaintFrom) +
         kFaintCost * std::max(softness - kFaintFrom, 0.f) +
         kBackgroundCost * is_background * now.clarity - kNoiseAllowance * noisiness +
         kRiseCost * std::clamp(now.rise, -4.f, 4.f) -
         kDipCost * std::clamp(now.prominence, -10.f, 5.f);
}

void PitchPath::extend(Index step, const Surroundings& around, float expected_level) {
  const PitchEvidence &now = evidence_[step], &before = evidence_[std::max<Index>(step - 1, 0)];
  const float usual = around.weight > 1e-20f ? around.octaves_sum / around.weight : now.octaves[0];
  const float doubt = ramp(now.heights[0], kClearHeight, kClearHeight - 0.15f);
  const float multiple_cost = kMultipleCost * ramp(now.heights[0], 0.88f, 0.96f);
  const float share = static_cast<float>(step_seconds_ / 0.01);

  Path::Costs costs, octaves{};
  for (int k = 0; k < kPitchCandidates; ++k) {
    const float stray = std::max(std::abs(now.octaves[k] - usual) - kFreeStray, 0.f);
    const float drop = now.octaves[0] - now.octaves[k];
    const float excess = std::max(now.octaves[k] - kHighOctaves, 0.f);
    const float cost = doubt * (kStrayCost * stray + kHighPitchCost * excess) - now.heights[k] +
                       kLowPitchCost * drop + multiple_cost * std::max(drop, 0.f);
    costs[k] = now.heights[k] > 0 ? share * cost : 1e6f;
    octaves[k] = now.octaves[k];
  }
  costs[kUnvoiced] = -share * height_needed(now, around, expected_level);

  path_.extend(step, costs, [&](int from) {
    Path::Costs moves;
    if (from == kUnvoiced) {
      moves.fill(kSwitchCost);
    } else {
      for (int to = 0; to <= kUnvoiced; ++to) {
        const float jump = std::abs(octaves[to] - before.octaves[from]);
        moves[to] = kJumpCost * (std::max(jump, kFreeJump * share) - kFreeJump * share);
      }
    }
    moves[kUnvoiced] = from == kUnvoiced ? 0 : kSwitchCost;
    return moves;
  });
}

void PitchPath::settle(Index newest, Index first, Index last) {
  path_.trace(newest, first, last, [&](Index step, int state) {
    hz_[step] = state == kUnvoiced ? 0 : std::exp2(evidence_[step].octaves[state]);
  });
}

}  // namespace pv
