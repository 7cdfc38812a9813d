#include "transforms/pitch_path.h"

#include "base/numbers.h"

namespace pv {
namespace {

// Nothing is impossible: as in librosa, every probability is at least the smallest normal number.
constexpr double kLeastProbability = std::numeric_limits<double>::min();
constexpr double kLeastScore = -708.3964185322641;
// Scores are kept for this many frames, and those of earlier frames are computed again.
constexpr Index kStretch = 512;

double score_of(double probability) { return std::log(probability + kLeastProbability); }

}  // namespace

PitchPath::PitchPath(const SignalKernels<double>& kernels, Index n_bins, Index width,
                     double switch_prob)
    : kernels_(kernels),
      n_bins_(n_bins),
      stride_(round_up(n_bins + 1, kArrivalBlock)),
      log_chances_{score_of(1 - switch_prob), score_of(switch_prob)},
      log_totals_(n_bins) {
  // Moves longer than the whole range are left out.
  const Index unused = std::max<Index>(0, width / 2 - n_bins);
  n_moves_ = width - 2 * unused;
  // An even triangle has no middle. It leans the way that librosa's does.
  first_move_ = -(n_moves_ / 2) + (width % 2 == 0 && n_bins % 2 == 1);
  log_weights_.assign(row_stride(n_moves_), -kInf);
  for (Index k = 0; k < n_moves_; ++k) {
    const double weight = 1 - std::abs(2.0 * (k + unused) - (width - 1)) / (width + width % 2);
    log_weights_[k] = std::log(weight);
    const Index move = first_move_ + k;
    for (Index from = std::max<Index>(0, move); from < std::min(n_bins, n_bins + move); ++from)
      log_totals_[from] += weight;
  }
  for (double& total : log_totals_) total = std::log(total);
}

// The value after the unvoiced bins is the highest score of the frame before.
void PitchPath::score(const PitchEvidence& evidence, Index frame, const double* before,
                      double* scores, double* departures) const {
  double *voiced = scores, *unvoiced = scores + stride_;
  const double unvoiced_probability = (1 - evidence.voiced_probability[frame]) / n_bins_;
  const double unvoiced_score = score_of(unvoiced_probability);
  // A voiced state that is less likely than this never beats the unvoiced one of its bin, even if
  // that takes two more changes of voicing. So nearly all voiced states need no score.
  const double least_useful =
      unvoiced_score - 2 * std::abs(log_chances_.stay - log_chances_.change);
  const bool all_useful = kLeastScore >= least_useful;
  const double least_probability = all_useful ? 0 : std::exp(least_useful);

  double *to_voiced = departures, *to_unvoiced = departures + stride_ + n_moves_ + kSlack;
  double highest = -kInf;
  if (frame == 0) {
    std::fill_n(unvoiced, n_bins_, unvoiced_score);
  } else {
    const auto depart = [&](const double* same, const double* other, double* out) {
      return kernels_.best_departures(same, other, log_totals_.data(), n_bins_, log_chances_, out);
    };
    highest = std::max(depart(before, before + stride_, to_voiced),
                       depart(before + stride_, before, to_unvoiced));
    kernels_.best_arrivals(to_unvoiced, n_bins_, moves(), highest + kLeastScore, unvoiced_score,
                           unvoiced);
  }
  unvoiced[n_bins_] = highest;

  const double leap = highest + kLeastScore;
  if (!all_useful) std::fill_n(voiced, n_bins_, -kInf);
  else if (frame == 0) std::fill_n(voiced, n_bins_, kLeastScore);
  else kernels_.best_arrivals(to_voiced, n_bins_, moves(), leap, kLeastScore, voiced);
  for (Index i = evidence.starts[frame]; i < evidence.starts[frame + 1]; ++i) {
    const auto [bin, probability] = evidence.candidates[i];
    if (probability < least_probability) continue;
    voiced[bin] = score_of(probability);
    if (frame > 0) voiced[bin] += std::max(leap, kernels_.best_arrival(to_voiced + bin, moves()));
  }
}

PitchState PitchPath::best_state(const double* scores) const {
  const double* voiced = std::max_element(scores, scores + n_bins_);
  const double* unvoiced = std::max_element(scores + stride_, scores + stride_ + n_bins_);
  if (*voiced >= *unvoiced) return {voiced - scores, true};
  return {unvoiced - scores - stride_, false};
}

// `before` is followed by the scores of the frame that was reached.
PitchState PitchPath::best_origin(const double* before, PitchState reached) const {
  const Index nearest = reached.bin + first_move_;
  const Index begin = std::max<Index>(0, nearest), end = std::min(n_bins_, nearest + n_moves_);
  PitchState origin{};
  double best = -kInf;
  for (const bool voiced : {true, false}) {
    const double* scores = voiced ? before : before + stride_;
    const double chance = voiced == reached.voiced ? log_chances_.stay : log_chances_.change;
    for (Index bin = begin; bin < end; ++bin) {
      const double arrival = scores[bin] + chance - log_totals_[bin] + log_weights_[bin - nearest];
      if (arrival <= best) continue;
      best = arrival;
      origin = {bin, voiced};
    }
  }
  const double leap = before[3 * stride_ + n_bins_] + kLeastScore;
  return best >= leap ? origin : best_state(before);
}

void PitchPath::decode(const PitchEvidence& evidence, PitchState* path,
                       Workspace& workspace) const {
  const Workspace::Scope scope(workspace);
  const Index n_frames = length_of(evidence.voiced_probability), frame_size = 2 * stride_;
  const Index n_stretches = divide_up(n_frames, kStretch);
  // Row 0 is the frame before the stretch, which is all that is kept of the stretches before.
  double* rows = workspace.take<double>((std::min(n_frames, kStretch) + 1) * frame_size);
  double* kept = workspace.take<double>(n_stretches * frame_size);
  const Index margin = row_stride(n_moves_), n_departures = margin + 2 * (stride_ + margin);
  double* departures = workspace.take<double>(n_departures);
  std::fill_n(departures, n_departures, -kInf);

  const auto score_stretch = [&](Index stretch) {
    const Index first = stretch * kStretch, count = std::min(kStretch, n_frames - first);
    if (stretch > 0) std::copy_n(kept + (stretch - 1) * frame_size, frame_size, rows);
    for (Index i = 0; i < count; ++i) {
      score(evidence, first + i, rows + i * frame_size, rows + (i + 1) * frame_size,
            departures + margin);
      workspace.progress(n_bins_ * n_moves_ / 16);
    }
    std::copy_n(rows + count * frame_size, frame_size, kept + stretch * frame_size);
  };
  for (Index stretch = 0; stretch < n_stretches; ++stretch) score_stretch(stretch);

  path[n_frames - 1] = best_state(kept + (n_stretches - 1) * frame_size);
  for (Index frame = n_frames - 1; frame > 0; --frame) {
    if (frame < n_frames - 1 && frame % kStretch == kStretch - 1) score_stretch(frame / kStretch);
    path[frame - 1] = best_origin(rows + frame % kStretch * frame_size, path[frame]);
  }
}

}  // namespace pv
