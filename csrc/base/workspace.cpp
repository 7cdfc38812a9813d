#include "base/workspace.h"

#include "base/error.h"
#include "base/numbers.h"

namespace pv {
namespace {

constexpr Index kWorkBetweenClockReads = Index{1} << 22;
// Asking may mean waiting for a lock in the host, so it is done rarely.
constexpr std::chrono::milliseconds kPollInterval{100};

#if defined(__SANITIZE_ADDRESS__)
constexpr bool kSeparateBlocks = true;  // so that the sanitizer sees each buffer's ends
#else
constexpr bool kSeparateBlocks = false;
#endif

}  // namespace

Workspace::Workspace(Index reserved_bytes, ShouldStop should_stop)
    : capacity_(kSeparateBlocks ? 0 : reserved_bytes),
      reserve_(AlignedAllocator<char>().allocate(capacity_)),
      should_stop_(should_stop) {}

void* Workspace::take_bytes(Index n) {
  const Index padded = round_up(n, kAlignment);
  if (padded <= capacity_ - used_) {
    used_ += padded;
    return reserve_.get() + used_ - padded;
  }
  Block block(AlignedAllocator<char>().allocate(n));
  return extra_.emplace_back(std::move(block)).get();
}

void Workspace::poll() {
  work_until_poll_ = kWorkBetweenClockReads;
  if (!should_stop_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_poll_ < kPollInterval) return;
  last_poll_ = now;
  if (should_stop_()) throw Error(Status::interrupted, "interrupted");
}

}  // namespace pv
