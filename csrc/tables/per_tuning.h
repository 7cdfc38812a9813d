// Tables that depend on a clip's tuning, built when a tuning is first met.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>

#include "base/numbers.h"

namespace pv {

// A step of the tuning histogram, which spans [-0.5, 0.5) of a bin.
struct Tuning {
  static constexpr Index kSteps = 100;  // at librosa's default resolution
  Index step;                           // -1 for a clip without peaks, which counts as in tune
  double value(Index n_steps = kSteps) const { return step < 0 ? 0 : step * (1.0 / n_steps) - 0.5; }
};

// A slot is filled once and never changed, without a lock: threads may share it, and a fork
// cannot catch it half done.
template <class Table>
class PerTuning {
 public:
  // Keeps at most as many tables of about `table_bytes` as fit in a fixed budget.
  explicit PerTuning(Index table_bytes)
      : table_bytes_(table_bytes), capacity_(std::min(Tuning::kSteps, kBudget / table_bytes)) {}
  PerTuning(const PerTuning&) = delete;
  ~PerTuning() {
    for (const auto& slot : slots_) delete slot.load();
  }

  Index reserved_bytes() const { return capacity_ * table_bytes_; }

  // A table that is not kept is owned by `spare`.
  template <class Build>
  const Table& get(Tuning tuning, std::unique_ptr<Table>& spare, const Build& build) const {
    std::atomic<const Table*>& slot = slots_[tuning.step < 0 ? Tuning::kSteps / 2 : tuning.step];
    const Table* table = slot.load(std::memory_order_acquire);
    if (table) return *table;
    spare = std::make_unique<Table>(build(tuning.value()));
    if (n_built_++ >= capacity_ || !slot.compare_exchange_strong(table, spare.get())) return *spare;
    return *spare.release();
  }

 private:
  static constexpr Index kBudget = Index{10} << 20;
  Index table_bytes_, capacity_;
  mutable std::atomic<Index> n_built_{0};
  mutable std::array<std::atomic<const Table*>, Tuning::kSteps> slots_{};
};

}  // namespace pv
