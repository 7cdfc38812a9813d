#include "features/pitch.h"

#include <utility>

#include "features/sample_stages.h"

namespace pv {
namespace {

// An earlier trough that is almost as deep as the deepest is the true period; the deepest is then
// a multiple of it.
constexpr double kOctaveLeeway = 0.1;
// About -100 dB: below the last bit of 16-bit audio, and where a constant is only rounding noise.
constexpr double kQuietestVoice = 1e-10;

}  // namespace

template <class T>
auto PitchStage<T>::set_up(const KernelSet& set, double sr, const Framing& plan,
                           const PitchOptions& options, Method method) -> Setup {
  require_positive("fmin", options.fmin);
  require(options.fmin < options.fmax, "fmin=", options.fmin,
          " Hz must be below fmax=", options.fmax, " Hz");
  require(options.fmax <= sr / 2, "fmax=", options.fmax, " Hz exceeds Nyquist (", sr / 2,
          " Hz); lower fmax or resample");
  require_finite("trough_threshold", options.trough_threshold);
  require_finite("voicing_threshold", options.voicing_threshold);

  const bool voiced = method == Method::voiced;
  const double period = sr / options.fmin;
  require(period < kMaxFftSize / 4, "fmin=", options.fmin, " Hz is too low for a rate of ", sr,
          " Hz; raise it");
  Index length = plan.length;
  if (voiced) length = options.frame_length ? options.frame_length : 2 * std::lrint(1.5 * period);
  require_between("frame_length", length, 2, kMaxFftSize);
  const Index shortest_frame =
      std::lrint(voiced ? 2 * std::ceil(period) + 2 : std::floor(period) + 2);
  require(length >= shortest_frame, "frame_length=", length,
          " is too short for fmin=", options.fmin, " Hz; use at least ", shortest_frame,
          " samples or raise fmin");

  Setup setup{};
  // Here lead and trail are counted from the ends of the plan's frames.
  const Index lead = length / 2 - plan.length / 2;
  setup.framing = {length, plan.hop, lead, length - plan.length - lead, plan.pad_mode};
  // With one more lag on each side, a period at the limit is still a trough.
  setup.search = {length, std::lrint(std::floor(sr / options.fmax)) - voiced,
                  std::lrint(std::ceil(period)) + voiced, options.trough_threshold,
                  voiced ? kOctaveLeeway : 0};
  setup.search.longest = std::max(setup.search.longest, setup.search.shortest + 1);

  const Index lanes = kernels_for<T>(set).lanes;
  Layout& layout = setup.layout;
  layout.fft_size =
      2 * fast_fft_size(divide_up(length + setup.search.longest, 2), lanes, set.registers);
  layout.row_size = row_stride(setup.search.longest + 2);
  layout.size = row_stride(2 * lanes);  // the result comes first
  const auto place = [&](Index n) {
    return std::exchange(layout.size, layout.size + row_stride(n));
  };
  layout.staging = place(length);
  layout.padded = place(layout.fft_size);
  layout.powers = place(layout.fft_size / 2 + 1);
  layout.zeros = place(layout.fft_size / 2 + 1);
  layout.correlation = place(2 * layout.fft_size + kSlack);
  layout.fft = place(RealFft<T>(set, layout.fft_size).scratch_size());
  layout.rows = place(3 * layout.row_size * lanes);
  layout.tiles = place(3 * layout.row_size * lanes);
  return setup;
}

template <class T>
PitchStage<T>::PitchStage(const KernelSet& set, double sr, const Framing& plan,
                          const PitchOptions& options, Method method)
    : PitchStage(set, sr, options, method, set_up(set, sr, plan, options, method)) {}

template <class T>
PitchStage<T>::PitchStage(const KernelSet& set, double sr, const PitchOptions& options,
                          Method method, const Setup& setup)
    : Stage<T>({1, divide_up(setup.layout.size, kernels_for<T>(set).lanes), 0, 0,
                std::max({Index{0}, setup.framing.lead, setup.framing.trail})}),
      kernels_(kernels_for<T>(set)),
      sr_(sr),
      voicing_threshold_(options.voicing_threshold),
      method_(method),
      setup_(setup),
      fft_(set, std::vector<double>(setup.layout.fft_size, 1)),
      inverse_window_(row_stride(setup.layout.fft_size)) {
  std::fill_n(inverse_window_.begin(), setup.layout.fft_size, T{1} / setup.layout.fft_size);
}

// Writes three rows: the autocorrelation, the frame's first samples and its last.
template <class T>
void PitchStage<T>::correlate(const T* frame, T* scratch, T* rows) const {
  const Layout& at = setup_.layout;
  const Index length = setup_.framing.length, longest = setup_.search.longest;
  T *padded = scratch + at.padded, *fft_scratch = Fft<T>::scratch_in(scratch + at.fft);
  const T offset = method_ == Method::voiced ? kernels_.sum(frame, length) / length : 0;
  kernels_.condition_frame(frame, length, offset, 0, padded);
  kernels_.spectrum.power(fft_.fft.view(), padded, fft_.window.data(), scratch + at.powers,
                          fft_scratch);
  kernels_.inverse_overlap_add(fft_.fft.view(), scratch + at.powers, scratch + at.zeros,
                               inverse_window_.data(), at.fft_size, scratch + at.correlation,
                               fft_scratch);
  std::copy_n(scratch + at.correlation, longest + 1, rows);
  std::copy_n(padded, longest, rows + at.row_size);
  std::copy_n(padded + length - longest, longest, rows + 2 * at.row_size);
}

template <class T>
const T* PitchStage<T>::measure(Block<T>& block, T* scratch) const {
  const Layout& at = setup_.layout;
  const Frames<T>& frames = block.frames();
  const Index lanes = kernels_.lanes, stride = 3 * at.row_size, tile_size = at.row_size * lanes;
  const bool voiced = method_ == Method::voiced;
  T *rows = scratch + at.rows, *tiles = scratch + at.tiles;
  for_each_frame(
      kernels_, setup_.framing, frames, scratch + at.staging,
      [&](Index lane, const T* frame) { correlate(frame, scratch, rows + lane * stride); });
  for (Index part = 0; part < 2 + voiced; ++part) {
    kernels_.rows_to_tile(rows + part * at.row_size, stride, frames.count,
                          round_up(setup_.search.longest + 1, lanes), tiles + part * tile_size);
  }
  kernels_.find_periods(tiles, tiles + tile_size, voiced ? tiles + 2 * tile_size : nullptr,
                        setup_.search, scratch);
  for (Index lane = 0; lane < frames.count; ++lane) {
    const bool audible = rows[lane * stride] > kQuietestVoice * setup_.framing.length;
    const bool has_pitch = !voiced || (audible && scratch[lanes + lane] < voicing_threshold_);
    scratch[lane] = has_pitch ? static_cast<T>(sr_ / scratch[lane]) : 0;
  }
  return scratch;
}

template class PitchStage<float>;
template class PitchStage<double>;

}  // namespace pv
