#include "transforms/fft_layout.h"

#include <algorithm>
#include <map>

namespace pv {
namespace {

#define PV_LIST(n) n,
constexpr int kRadices[] = {PV_FFT_RADICES(PV_LIST)};
#undef PV_LIST

// Per point. Powers of two have the most trivial twiddles.
double butterfly_cost(int radix) { return std::log2(radix) * (radix & (radix - 1) ? 2.7 : 2.2); }
constexpr double kLoadAndStoreCost = 4, kTwiddleCost = 5, kChirpCost = 12;
// For each term of a grid's sums, and in terms for starting and finishing a sum.
constexpr double kGridTermCost = 14, kGridRunCost = 4;
constexpr Index kTallestGrid = 256;

// The best first pass over some number of rows, and the cost of all passes if it comes first.
struct Passes {
  int first_radix = 1;
  double cost_per_row = kInf;
};

class PassChooser {
 public:
  explicit PassChooser(int registers) : registers_(registers) { known_[1] = {1, 0}; }

  const Passes& best(Index rows) {
    if (const auto found = known_.find(rows); found != known_.end()) return found->second;
    Passes passes;
    for (const int radix : kRadices) {
      if (radix == 1 || rows % radix != 0 || 2 * radix > registers_) continue;
      const Passes& rest = best(rows / radix);
      // A butterfly that fills every register spills some, and uneven splits run slower.
      const double crowding = 4.0 * radix * radix / (registers_ * registers_);
      const double cost =
          rest.cost_per_row + butterfly_cost(radix) + kLoadAndStoreCost + kTwiddleCost + crowding;
      if (cost < passes.cost_per_row - 1e-9) passes = {radix, cost};
    }
    return known_[rows] = passes;
  }

 private:
  int registers_;
  std::map<Index, Passes> known_;
};

FftLayout smooth_layout(Index size, Index lanes, PassChooser& chooser) {
  FftLayout best;
  for (const int columns : kRadices) {
    if (columns > lanes || size % columns != 0) continue;
    const Index rows = size / columns;
    const Passes& passes = chooser.best(rows);
    const double group_cost =
        lanes * (2 * std::log2(lanes) + kLoadAndStoreCost) + columns * butterfly_cost(columns);
    const double cost = rows * passes.cost_per_row + divide_up(rows, lanes) * group_cost;
    if (cost < best.cost) best = {size, columns, {}, cost};
  }
  // The first pass also loads the input, so there is one even for a single row.
  for (Index rows = best.size / best.columns; rows > 1 || best.radices.empty();
       rows /= best.radices.back())
    best.radices.push_back(chooser.best(std::max<Index>(rows, 1)).first_radix);
  return best;
}

FftLayout cheapest_from(Index size, Index lanes, PassChooser& chooser) {
  FftLayout best;
  for (Index length : {1, 3, 5, 7, 9, 15}) {
    while (length < size) length *= 2;
    const FftLayout layout = smooth_layout(length, lanes, chooser);
    if (layout.cost < best.cost) best = layout;
  }
  return best;
}

}  // namespace

FftLayout choose_fft_layout(Index size, Index lanes, int registers) {
  PassChooser chooser(registers);
  const FftLayout direct = smooth_layout(size, lanes, chooser);
  if (direct.size == size) return direct;
  FftLayout longer = cheapest_from(2 * size - 1, lanes, chooser);
  longer.cost = 2 * longer.cost + kChirpCost * longer.size / lanes;
  return longer;
}

GridLayout choose_grid_layout(Index size, Index lanes, double least_cost) {
  GridLayout best;
  for (Index height = 1; height <= std::min(size, kTallestGrid); ++height) {
    if (size % height != 0) continue;
    const Index n_down = height / 2 + 1, n_across = size / height / 2 + 1;
    const double down = divide_up(n_down, 2 * lanes) * n_across * (n_down + kGridRunCost);
    const double across =
        divide_up(n_down, lanes) * divide_up(n_across, 2) * (n_across + kGridRunCost);
    const double cost = kGridTermCost * (down + across);
    if (cost < least_cost) best = {height, size / height}, least_cost = cost;
  }
  return best;
}

Index fast_fft_size(Index size, Index lanes, int registers) {
  PassChooser chooser(registers);
  return cheapest_from(size, lanes, chooser).size;
}

}  // namespace pv
