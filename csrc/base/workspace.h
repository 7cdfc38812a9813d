// What one call needs besides its plan: scratch memory and a way to be interrupted.
#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <vector>

#include "base/aligned.h"

namespace pv {

class Workspace {
 public:
  using ShouldStop = bool (*)();

  // Requests are served from `reserved_bytes` while they last, so that a workspace that is used
  // again meets neither the allocator nor fresh pages.
  explicit Workspace(Index reserved_bytes = 0, ShouldStop should_stop = nullptr);

  // Aligned, uninitialised, and valid until the enclosing Scope ends.
  template <class T>
  T* take(Index n) {
    return static_cast<T*>(take_bytes(n * static_cast<Index>(sizeof(T))));
  }

  template <class T>
  T* take_zeros(Index n) {
    T* values = take<T>(n);
    std::fill_n(values, n, T{});
    return values;
  }

  // Reports work on about this many samples. Throws Status::interrupted if the caller asks to stop.
  void progress(Index samples) {
    if ((work_until_poll_ -= samples) < 0) poll();
  }

  class Scope {
   public:
    explicit Scope(Workspace& workspace)
        : workspace_(workspace), used_(workspace.used_), n_extra_(workspace.extra_.size()) {}
    Scope(const Scope&) = delete;
    ~Scope() {
      workspace_.used_ = used_;
      workspace_.extra_.resize(n_extra_);
    }

   private:
    Workspace& workspace_;
    Index used_;
    std::size_t n_extra_;
  };

 private:
  struct Release {
    void operator()(char* block) const { AlignedAllocator<char>().deallocate(block, 0); }
  };
  using Block = std::unique_ptr<char, Release>;

  void* take_bytes(Index n);
  void poll();

  Index capacity_, used_ = 0;
  Block reserve_;
  std::vector<Block> extra_;
  ShouldStop should_stop_;
  Index work_until_poll_ = 0;
  std::chrono::steady_clock::time_point last_poll_ = std::chrono::steady_clock::now();
};

}  // namespace pv
