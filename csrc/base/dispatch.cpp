#include "base/dispatch.h"

#include <cstdlib>

#include "base/error.h"

namespace pv {

#define PV_DECLARE(isa)              \
  namespace isa {                    \
  extern const KernelSet kernel_set; \
  }

#if defined(__x86_64__)
PV_DECLARE(avx512)
PV_DECLARE(avx2)
PV_DECLARE(sse2)
#else
PV_DECLARE(neon)
#endif

namespace {

std::vector<const KernelSet*> available_sets() {
#if defined(__x86_64__)
  std::vector<const KernelSet*> sets;
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) {
      sets.push_back(&avx512::kernel_set);
    }
    sets.push_back(&avx2::kernel_set);
  }
  sets.push_back(&sse2::kernel_set);
  return sets;
#else
  return {&neon::kernel_set};
#endif
}

}  // namespace

std::vector<std::string> available_isas() {
  std::vector<std::string> names;
  for (const KernelSet* set : available_sets()) names.emplace_back(set->name);
  return names;
}

const KernelSet& kernels_named(const std::string& isa) {
  std::string choices;
  for (const KernelSet* set : available_sets()) {
    if (isa == set->name) return *set;
    choices += std::string(choices.empty() ? "" : ", ") + set->name;
  }
  refuse("PYVOICE_ISA=", isa,
         " is not available on this processor; unset it or use one of: ", choices);
}

const KernelSet& default_kernels() {
  const char* forced = std::getenv("PYVOICE_ISA");
  return forced && *forced ? kernels_named(forced) : *available_sets().front();
}

}  // namespace pv
