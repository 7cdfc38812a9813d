// The numbers themselves, for processors on which the Python tests do not run.
#include <complex>

#include "support.h"

static void power_matches_the_plain_dft(int n) {
  pv_stream_options options = speech_options("power");
  options.n_fft = options.win_length = n;
  options.center = 0;
  const Samples samples = vowel(n), powers = run_stream(open_stream(options).get(), samples);
  CHECK(powers.size() == static_cast<std::size_t>(n / 2 + 1));
  std::vector<std::complex<double>> roots;
  for (int t = 0; t < n; ++t) roots.push_back(std::polar(1.0, -2 * kPi * t / n));
  double largest = 0, worst = 0;
  for (int k = 0; k <= n / 2; ++k) {
    std::complex<double> sum;
    for (int t = 0; t < n; ++t)
      sum += samples[t] * (0.5 - 0.5 * roots[t].real()) * roots[k * t % n];
    largest = std::max(largest, std::norm(sum));
    worst = std::max(worst, std::abs(powers[k] - std::norm(sum)));
  }
  CHECK(worst <= 1e-5 * largest);
}

// librosa 0.11's recipe on vowel(22050), within the bounds of docs/parity.md.
static void the_vector_matches_librosa() {
  constexpr struct {
    int index;
    double value, bound;
  } expected[] = {
      {0, -243.6854, 2e-3},    {1, 63.81233, 2e-3},    {17, -12.75826, 2e-3},
      {39, 2.261107, 2e-3},    {40, 0.2431473, 1e-4},  {43, 0.3583677, 1e-4},
      {48, 1, 1e-4},           {51, 0.09930911, 1e-4}, {59, 482.3376, 5e-03},
      {67, 115.1556, 5e-03},   {75, 49.14234, 5e-03},  {180, 14.84178, 0.01},
      {182, 33.00763, 0.01},   {184, 13.00578, 0.01},  {185, 13.41284, 0.01},
      {186, 13.37444, 0.01},   {187, -0.438352, 1e-3}, {188, -0.1034087, 1e-3},
      {189, 0.2759256, 1e-3},  {190, 0.5683223, 1e-3}, {191, -0.1811703, 1e-3},
      {192, -0.1422723, 1e-3},
  };
  const Samples values = extract(open_extractor().get(), vowel(22050));
  for (const auto& [index, value, bound] : expected)
    CHECK(std::abs(values[index] - value) <= bound);
}

static void the_pitch_is_found() {
  const Samples pitches = run_stream(open_stream(speech_options("pitch")).get(), vowel(4000, 0.01));
  for (std::size_t frame = 3; frame < pitches.size() - 3; ++frame)
    CHECK(std::abs(pitches[frame] - 160) < 0.5);
}

int main() {
  for (const int n : {4, 7, 30, 64, 400, 441, 480, 512, 551, 960, 2048})
    power_matches_the_plain_dft(n);
  the_vector_matches_librosa();
  the_pitch_is_found();
}
