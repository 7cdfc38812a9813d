// The core's one exception type, and checks whose messages show the offending value.
#pragma once

#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "kernels/api.h"

namespace pv {

enum class Status { bad_parameter, bad_sample, interrupted };

class Error : public std::runtime_error {
 public:
  Error(Status status, const std::string& message) : runtime_error(message), status(status) {}
  Status status;
};

template <class Part>
std::string to_text(const Part& part) {
  if constexpr (std::is_integral_v<Part>) {
    return std::to_string(part);
  } else if constexpr (std::is_floating_point_v<Part>) {
    if (std::isnan(part)) return "None";  // as an option, NaN stands for it
    char text[32];
    std::snprintf(text, sizeof text, "%g", static_cast<double>(part));
    return text;
  } else {
    return part;
  }
}

inline std::string describe(double value) { return std::isnan(value) ? "nan" : to_text(value); }

template <class... Parts>
[[noreturn]] __attribute__((noinline, cold)) void refuse(const Parts&... parts) {
  throw Error(Status::bad_parameter, (to_text(parts) + ...));
}

template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) refuse(parts...);
}

inline void require_between(const char* name, Index value, Index least, Index most) {
  require(least <= value && value <= most, name, "=", value, " is out of range; use ", least,
          " to ", most);
}

inline void require_positive(const char* name, double value) {
  require(value > 0 && std::isfinite(value), name, "=", value, " must be a positive number");
}

inline void require_non_negative(const char* name, double value) {
  require(value >= 0 && std::isfinite(value), name, "=", value,
          " must be zero or a positive number");
}

inline void require_within(const char* name, double value, double least, double most) {
  require(least <= value && value <= most, name, "=", value, " is out of range; use ", least,
          " to ", most);
}

inline void require_rate(double sr) { require_within("sr", sr, 1e-3, 1e9); }

inline void require_finite(const char* name, double value) {
  require(std::isfinite(value), name, "=", value, " must be a finite number");
}

}  // namespace pv
