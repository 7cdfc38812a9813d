// Choosing the kernels for this processor.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "kernels/api.h"

namespace pv {

// The instruction sets that this processor runs, the fastest first.
std::vector<std::string> available_isas();

const KernelSet& kernels_named(const std::string& isa);

// The set that the environment variable PYVOICE_ISA names, or else the fastest.
const KernelSet& default_kernels();

template <class T>
const Kernels<T>& kernels_for(const KernelSet& set) {
  if constexpr (std::is_same_v<T, float>) return set.f32;
  else return set.f64;
}

}  // namespace pv
