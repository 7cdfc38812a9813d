// The bytes of a file: its head in memory, and the rest from whoever opened it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "base/error.h"

namespace pv::audio {

using Byte = std::uint8_t;

struct Source {
  const Byte* head;
  Index head_size, size;
  // Gives the count of bytes read, which is short only at the end of the file, or -1 on failure.
  Index (*fetch)(void* owner, Index position, Byte* to, Index n);
  void* owner;
  bool (*interrupted)();

  bool in_memory(Index position, Index n) const { return position + n <= head_size; }

  // Up to n bytes, and their count. The owner knows why a read failed.
  Index read(Index position, Byte* to, Index n) const {
    n = std::min(n, size - position);
    if (n <= 0) return 0;
    if (in_memory(position, n)) {
      std::memcpy(to, head + position, n);
      return n;
    }
    const Index count = fetch(owner, position, to, n);
    if (count < 0) throw Error(Status::interrupted, "the file could not be read");
    return count;
  }

  void check_interrupt() const {
    if (interrupted && interrupted()) throw Error(Status::interrupted, "interrupted");
  }
};

}  // namespace pv::audio
