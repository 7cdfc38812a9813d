#include "capi/boundary.h"

const char* pv_version(void) { return PV_VERSION; }

const char* pv_status_message(pv_status status) {
  switch (status) {
    case PV_OK: return "no error";
    case PV_BAD_ARGUMENT: return "an argument or option is not valid";
    case PV_BAD_SAMPLE: return "a sample is NaN, infinite or far too large";
    case PV_OUTPUT_TOO_SMALL: return "the output is too small";
    case PV_FLUSHED: return "the stream was flushed; reset it to start a new signal";
    case PV_BUSY: return "the stream is in use by another thread";
    case PV_OUT_OF_MEMORY: return "out of memory";
  }
  return "unknown status";
}

const char* pv_isa(void) {
  const char* name = nullptr;
  pv::capi::guarded(nullptr, [&] { name = pv::default_kernels().name; });
  return name;
}
