// Counts what is taken from the heap, all of which goes through operator new.
#pragma once

#include <cstdlib>
#include <new>

static long n_allocations = 0;

#pragma GCC visibility push(default)
void* operator new(std::size_t size, std::align_val_t alignment) {
  ++n_allocations;
  void* block = nullptr;
  if (posix_memalign(&block, static_cast<std::size_t>(alignment), size ? size : 1) != 0)
    throw std::bad_alloc();
  return block;
}
void* operator new(std::size_t size) { return operator new(size, std::align_val_t{16}); }
__attribute__((noinline)) void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { operator delete(block); }
void operator delete(void* block, std::align_val_t) noexcept { operator delete(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept {
  operator delete(block);
}
#pragma GCC visibility pop
