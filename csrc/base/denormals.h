// Denormal numbers are many times slower on some processors, and quiet tails are full of them.
#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace pv {

// Treats denormals as zero on this thread, or keeps them, while it lives, then restores the host's
// mode.
class FlushDenormals {
 public:
  explicit FlushDenormals(bool flush = true) : saved_(read()) {
    write(flush ? saved_ | kFlushBits : saved_ & ~kFlushBits);
  }
  FlushDenormals(const FlushDenormals&) = delete;
  ~FlushDenormals() { write(saved_); }

 private:
#if defined(__x86_64__)
  static constexpr std::uint64_t kFlushBits = 0x8040;
  static std::uint64_t read() { return _mm_getcsr(); }
  static void write(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#else
  static constexpr std::uint64_t kFlushBits = 1 << 24;
  static std::uint64_t read() {
    std::uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(std::uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#endif
  std::uint64_t saved_;
};

}  // namespace pv
