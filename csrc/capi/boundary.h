// What every C function that can fail does: exceptions to statuses, and options of any size.
#pragma once

#include <algorithm>
#include <cstring>

#include "base/dispatch.h"
#include "features/catalogue.h"
#include "plan.h"
#include "pyvoice.h"

namespace pv::capi {

inline pv_status fail(pv_error* error, pv_status status, const char* message) noexcept {
  if (error) std::snprintf(error->message, sizeof error->message, "%s", message);
  return status;
}

template <class Work>
pv_status guarded(pv_error* error, const Work& work) noexcept {
  try {
    work();
    return fail(error, PV_OK, "");
  } catch (const Error& failure) {
    return fail(error, failure.status == Status::bad_sample ? PV_BAD_SAMPLE : PV_BAD_ARGUMENT,
                failure.what());
  } catch (const std::exception&) {  // the standard library fails only for want of memory here
    return fail(error, PV_OUT_OF_MEMORY, pv_status_message(PV_OUT_OF_MEMORY));
  }
}

// Sets *handle to what `make` returns, or to null.
template <class Handle, class Make>
pv_status create(Handle** handle, pv_error* error, const Make& make) noexcept {
  return guarded(error, [&] {
    require(handle != nullptr, "the place for the new handle is NULL");
    *handle = nullptr;
    *handle = new Handle(make());
  });
}

template <class Options>
void write_defaults(Options defaults, Options* options, std::size_t size) noexcept {
  if (!options || size < sizeof size) return;
  defaults.struct_size = size;
  std::memset(options, 0, size);
  std::memcpy(options, &defaults, std::min(size, sizeof defaults));
}

// The caller's fields, and the defaults of any that its header did not have.
template <class Options>
Options completed(Options defaults, const Options* given) {
  if (!given) return defaults;
  const std::size_t size = given->struct_size;
  require(size > sizeof size && size % alignof(Options) == 0, "struct_size=", size,
          " is not valid; fill the options with their _init macro");
  require(size <= sizeof defaults,
          "the options are from a newer pyvoice.h than this library, version ", pv_version());
  std::memcpy(&defaults, given, size);
  return defaults;
}

inline std::string text_of(const char* name, const char* text) {
  require(text != nullptr, name, " is NULL; give a string");
  return text;
}

inline std::vector<std::string> family_names(const char* features) {
  const std::string list = text_of("features", features);
  std::vector<std::string> names;
  for (std::size_t end = 0, begin; (begin = list.find_first_not_of(", ", end)) != list.npos;) {
    end = list.find_first_of(", ", begin);
    names.push_back(list.substr(begin, end - begin));
    require(!family_kind<float>(names.back()).has(unlisted), "there is no feature family '",
            names.back(), "' in the C API");
  }
  return names;
}

inline PlanPtr feature_plan(const FeatureOptions& options) {
  return make_features({&default_kernels(), false}, options);
}

// Far beyond any real buffer, and low enough that sums of lengths cannot overflow.
constexpr std::size_t kMaxLength = std::size_t{1} << 48;

inline bool is_readable(const Chunk& chunk) {
  return static_cast<std::size_t>(chunk.length) <= kMaxLength && (chunk.samples || !chunk.length);
}

inline pv_status status_of(const StreamResult& result) {
  switch (result.status) {
    case StreamResult::ok: return PV_OK;
    case StreamResult::bad_sample: return PV_BAD_SAMPLE;
    case StreamResult::output_too_small: return PV_OUTPUT_TOO_SMALL;
    case StreamResult::flushed: return PV_FLUSHED;
    case StreamResult::busy: break;
  }
  return PV_BUSY;
}

}  // namespace pv::capi
