// A random forest (Breiman 2001) that only ever answers for rows known in advance. They go down
// each tree as it grows, so no tree is stored and branches that none of them reaches are not grown.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "learners/learners.h"

namespace pv {
namespace {

// SplitMix64 (Steele, Lea and Flood 2014), which gives the same draws on every platform.
struct Random {
  std::uint64_t state;

  Index below(Index n) {
    std::uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return static_cast<Index>((z >> 32) * n >> 32);
  }
};

struct Sample {
  std::uint32_t row;
  std::uint16_t label, weight;
};

struct Node {
  Sample *train, *train_end, *test, *test_end;
};

struct Split {
  float merit = -1;
  const std::uint8_t* column = nullptr;
  int last_left_bin = 0;
};

Sample* partition(Sample* begin, Sample* end, const Split& split) {
  Sample* middle = begin;
  for (Sample* at = begin; at != end; ++at) {  // without a branch, which would be unpredictable
    const Sample sample = *at;
    *at = *middle;
    *middle = sample;
    middle += split.column[sample.row] <= split.last_left_bin;
  }
  return middle;
}

// kClasses is 0 where the number is only known at run time.
template <int kClasses>
class Grower {
 public:
  Grower(const BinnedRows& rows, std::uint64_t seed, double* votes)
      : rows_(rows),
        votes_(votes),
        random_{seed},
        n_tried_(std::max<Index>(1, static_cast<Index>(std::sqrt(rows.n_features)))),
        features_(rows.n_features),
        samples_(rows.n_train + rows.n_test),
        histogram_(kForestBins * classes()),
        totals_(classes()),
        left_(classes()) {
    std::iota(features_.begin(), features_.end(), 0);
  }

  void grow_tree() {
    pending_.push_back(bootstrap());
    while (!pending_.empty()) {
      const Node node = pending_.back();
      pending_.pop_back();
      const Split split = count_classes(node) ? best_split(node) : Split{};
      if (!split.column) {
        vote(node);
        continue;
      }
      Sample* train = partition(node.train, node.train_end, split);
      Sample* test = partition(node.test, node.test_end, split);
      if (test != node.test) pending_.push_back({node.train, train, node.test, test});
      if (test != node.test_end) pending_.push_back({train, node.train_end, test, node.test_end});
    }
  }

 private:
  Index classes() const { return kClasses ? kClasses : rows_.n_classes; }

  Node bootstrap() {
    const Index n = rows_.n_train;
    for (Index i = 0; i < n + rows_.n_test; ++i)
      samples_[i] = {static_cast<std::uint32_t>(i),
                     static_cast<std::uint16_t>(i < n ? rows_.labels[i] : 0), 0};
    for (Index i = 0; i < n; ++i) ++samples_[random_.below(n)].weight;
    Sample *first = samples_.data(), *drawn = first;
    for (Index i = 0; i < n; ++i) {
      *drawn = first[i];
      drawn += drawn->weight > 0;
    }
    return {first, drawn, first + n, first + samples_.size()};
  }

  // Whether there is more than one.
  bool count_classes(const Node& node) {
    std::fill(totals_.begin(), totals_.end(), 0);
    for (const Sample* at = node.train; at != node.train_end; ++at)
      totals_[at->label] += at->weight;
    total_ = std::accumulate(totals_.begin(), totals_.end(), 0);
    return totals_[node.train->label] < total_;
  }

  // Features that are constant in the node do not count as tried.
  Split best_split(const Node& node) {
    Split best;
    for (Index i = 0, tried = 0; i < rows_.n_features && tried < n_tried_; ++i) {
      std::swap(features_[i], features_[i + random_.below(rows_.n_features - i)]);
      tried += try_column(node, rows_.bins + features_[i] * (rows_.n_train + rows_.n_test), best);
    }
    return best;
  }

  // By Gini impurity, over the bins that are in use. Leaves the histogram empty.
  bool try_column(const Node& node, const std::uint8_t* column, Split& best) {
    std::int32_t* __restrict histogram = histogram_.data();
    std::uint64_t used = 0;
    for (const Sample* at = node.train; at != node.train_end; ++at) {
      const int bin = column[at->row];
      histogram[bin * classes() + at->label] += at->weight;
      used |= std::uint64_t{1} << bin;
    }
    const bool varies = used & (used - 1);
    std::int32_t few[kClasses + 1] = {}, n_left = 0;
    std::int32_t* __restrict left = kClasses ? few : left_.data();
    std::fill_n(left, classes(), 0);
    float best_merit = best.merit;
    std::uint64_t from_best = 0;
    for (; used & (used - 1); used &= used - 1) {
      std::int32_t* counts = histogram + __builtin_ctzll(used) * classes();
      float left_squares = 0, right_squares = 0;
      for (Index k = 0; k < classes(); ++k) {
        left[k] += counts[k], n_left += counts[k], counts[k] = 0;
        const float on_left = left[k], on_right = totals_[k] - left[k];
        left_squares += on_left * on_left, right_squares += on_right * on_right;
      }
      const float merit = left_squares / n_left + right_squares / (total_ - n_left);
      from_best ^= (from_best ^ used) & -std::uint64_t{merit > best_merit};
      best_merit = std::max(best_merit, merit);
    }
    std::fill_n(histogram + __builtin_ctzll(used) * classes(), classes(), 0);
    if (from_best)
      best = {best_merit, column,
              (__builtin_ctzll(from_best) + __builtin_ctzll(from_best & (from_best - 1))) / 2};
    return varies;
  }

  void vote(const Node& node) {
    for (Index k = 0; k < classes(); ++k) {
      const double share = static_cast<double>(totals_[k]) / total_;
      for (const Sample* at = node.test; totals_[k] && at != node.test_end; ++at)
        votes_[(at->row - rows_.n_train) * classes() + k] += share;
    }
  }

  const BinnedRows& rows_;
  double* votes_;
  Random random_;
  Index n_tried_;
  std::vector<Index> features_;
  std::vector<Sample> samples_;
  std::vector<Node> pending_;
  std::vector<std::int32_t> histogram_, totals_, left_;
  std::int32_t total_ = 0;
};

template <int kClasses>
void grow(const BinnedRows& rows, Index n_trees, std::uint64_t seed, double* votes) {
  Grower<kClasses> grower(rows, seed, votes);
  for (Index i = 0; i < n_trees; ++i) grower.grow_tree();
}

}  // namespace

void forest_votes(const BinnedRows& rows, Index n_trees, std::uint64_t seed, double* votes) {
  (rows.n_classes == 2 ? grow<2> : grow<0>)(rows, n_trees, seed, votes);
}

}  // namespace pv
