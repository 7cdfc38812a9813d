// Vectors whose storage starts on a cache line.
#pragma once

#include <new>
#include <vector>

#include "kernels/api.h"

namespace pv {

constexpr std::size_t kAlignment = 64;

template <class T>
struct AlignedAllocator {
  using value_type = T;
  AlignedAllocator() = default;
  template <class U>
  AlignedAllocator(const AlignedAllocator<U>&) {}
  T* allocate(std::size_t n) {
    return static_cast<T*>(::operator new(n * sizeof(T), std::align_val_t{kAlignment}));
  }
  void deallocate(T* values, std::size_t) {
    ::operator delete(values, std::align_val_t{kAlignment});
  }
  bool operator==(const AlignedAllocator&) const { return true; }
  bool operator!=(const AlignedAllocator&) const { return false; }
};

template <class T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

// Starts moving n values into the second-level cache.
template <class T>
void prefetch(const T* values, Index n) {
  for (Index i = 0; i < n; i += kAlignment / sizeof(T)) __builtin_prefetch(values + i, 0, 2);
  __asm__ volatile("");  // or GCC drops the call as having no effect
}

template <class... Vectors>
Index bytes_of(const Vectors&... vectors) {
  return static_cast<Index>(((vectors.capacity() * sizeof(vectors[0])) + ...));
}

}  // namespace pv
