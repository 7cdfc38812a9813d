// The small vector type that every kernel is written over. All that differs between instruction
// sets is here. The build defines PV_ISA, which names this copy's namespace.
#pragma once

#include <type_traits>
#include <utility>

#include "kernels/api.h"

#if defined(__x86_64__)
#pragma GCC diagnostic push
#if !defined(__clang__)
// GCC 12 warns about the placeholder operands of its own AVX-512 intrinsics.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define PV_INLINE inline __attribute__((always_inline))
// For functions built from many small templates, which must collapse into straight-line code.
#define PV_FLATTEN __attribute__((flatten, noinline))
#define PV_UNROLL _Pragma("GCC unroll 32")
#else
// Instrumented, that straight-line code would take minutes to compile.
#define PV_INLINE inline
#define PV_FLATTEN
#define PV_UNROLL
#endif

namespace pv::PV_ISA {

// PV_ISA_AVX512 and PV_ISA_AVX2 come from the build, not from the compiler's own macros, so that
// a user's -march flag cannot change what a copy means.
#if defined(PV_ISA_AVX512)
constexpr int kVectorBytes = 64;
constexpr int kRegisters = 32;
#define PV_X86(name) _mm512_##name
#elif defined(PV_ISA_AVX2)
constexpr int kVectorBytes = 32;
constexpr int kRegisters = 16;
#define PV_X86(name) _mm256_##name
#elif defined(__x86_64__)
constexpr int kVectorBytes = 16;
constexpr int kRegisters = 16;
#define PV_X86(name) _mm_##name
#else
constexpr int kVectorBytes = 16;
constexpr int kRegisters = 32;
#endif

template <class T, int N>
struct VectorOf {
  typedef T type __attribute__((vector_size(N * sizeof(T))));
  typedef T unaligned __attribute__((vector_size(N * sizeof(T)), aligned(sizeof(T))));
};

template <class T>
constexpr int kLanes = kVectorBytes / sizeof(T);
template <class T>
using Vec = typename VectorOf<T, kLanes<T>>::type;
template <class V>
using Scalar = std::decay_t<decltype(std::declval<V>()[0])>;
template <class T>
constexpr bool kIsFloat = std::is_same_v<T, float>;
template <class T>
using Word = std::conditional_t<kIsFloat<T>, std::uint32_t, std::uint64_t>;
template <class T>
using Bits = Vec<Word<T>>;

template <class T>
constexpr T kInfinity = static_cast<T>(__builtin_inf());
template <class T>
constexpr T kSmallestNormal = kIsFloat<T> ? __FLT_MIN__ : static_cast<T>(__DBL_MIN__);

template <int I>
struct Constant {
  static constexpr int value = I;
  constexpr operator int() const { return I; }
};

template <class F, int... I>
PV_INLINE void for_each_constant(F&& body, std::integer_sequence<int, I...>) {
  (body(Constant<I>{}), ...);
}

// Calls body(Constant<0>) ... body(Constant<N - 1>).
template <int N, class F>
PV_INLINE void repeat(F&& body) {
  for_each_constant(body, std::make_integer_sequence<int, N>{});
}

PV_INLINE Index least(Index a, Index b) { return a < b ? a : b; }

template <class T>
PV_INLINE Vec<T> splat(T value) {
  return value - Vec<T>{};
}

// Loads one vector of T from values of type S.
template <class T, class S>
PV_INLINE Vec<T> load_as(const S* from) {
  using Source = VectorOf<S, kLanes<T>>;
  const typename Source::type values = *reinterpret_cast<const typename Source::unaligned*>(from);
#if defined(PV_X86)
  // GCC would widen the values in pieces.
  if constexpr (kIsFloat<S> && !kIsFloat<T>) {
#if defined(PV_ISA_AVX512) || defined(PV_ISA_AVX2)
    return PV_X86(cvtps_pd)(values);
#else
    return _mm_cvtps_pd(_mm_castsi128_ps(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(from))));
#endif
  }
#endif
  return __builtin_convertvector(values, Vec<T>);
}

template <class T>
PV_INLINE Vec<T> load(const T* from) {
  return load_as<T>(from);
}

// Stores a vector, converting its values to S.
template <class S, class V>
PV_INLINE void store(S* to, V values) {
  using Target = VectorOf<S, kLanes<Scalar<V>>>;
  *reinterpret_cast<typename Target::unaligned*>(to) =
      __builtin_convertvector(values, typename Target::type);
}

// The first n values, 1 <= n <= lanes, with the last of them repeated.
template <class T>
PV_INLINE Vec<T> load_first(const T* from, Index n) {
  Vec<T> values = splat(from[n - 1]);
#if defined(PV_ISA_AVX512)
  if constexpr (kIsFloat<T>) return _mm512_mask_loadu_ps(values, (1u << n) - 1, from);
  else return _mm512_mask_loadu_pd(values, (1u << n) - 1, from);
#else
  PV_UNROLL
  for (int i = 0; i < kLanes<T> - 1; ++i) values[i] = from[least(i, n - 1)];
  return values;
#endif
}

template <class T>
PV_INLINE void store_first(T* to, Vec<T> values, Index n) {
#if defined(PV_ISA_AVX512)
  if constexpr (kIsFloat<T>) _mm512_mask_storeu_ps(to, (1u << n) - 1, values);
  else _mm512_mask_storeu_pd(to, (1u << n) - 1, values);
#else
  PV_UNROLL
  for (int i = 0; i < kLanes<T>; ++i)
    if (i < n) to[i] = values[i];
#endif
}

// out[i] = f(inputs[i]...) for exactly n values.
template <class T, class F, class... Input>
PV_INLINE void map(Index n, T* out, F&& f, const Input*... inputs) {
  Index i = 0;
  for (; i + kLanes<T> <= n; i += kLanes<T>) store(out + i, f(load(inputs + i)...));
  if (i < n) store_first(out + i, f(load_first(inputs + i, n - i)...), n - i);
}

#if defined(PV_X86)
#define PV_BY_TYPE(x86, neon, ...)                                         \
  if constexpr (kIsFloat<Scalar<V>>) return PV_X86(x86##_ps)(__VA_ARGS__); \
  else return PV_X86(x86##_pd)(__VA_ARGS__)
#elif defined(__aarch64__)
#define PV_BY_TYPE(x86, neon, ...)                                   \
  if constexpr (kIsFloat<Scalar<V>>) return neon##_f32(__VA_ARGS__); \
  else return neon##_f64(__VA_ARGS__)
#else
#error "pyvoice supports x86-64 and 64-bit Arm processors"
#endif

template <class V>
PV_INLINE V min(V a, V b) {
  PV_BY_TYPE(min, vminq, a, b);
}

template <class V>
PV_INLINE V max(V a, V b) {
  PV_BY_TYPE(max, vmaxq, a, b);
}

template <class V>
PV_INLINE V sqrt(V a) {
  PV_BY_TYPE(sqrt, vsqrtq, a);
}

template <class V>
PV_INLINE Bits<Scalar<V>> to_bits(V values) {
  return reinterpret_cast<Bits<Scalar<V>>>(values);
}

template <class T>
PV_INLINE Vec<T> from_bits(Bits<T> bits) {
  return reinterpret_cast<Vec<T>>(bits);
}

template <class V>
PV_INLINE V abs(V values) {
  using T = Scalar<V>;
  return from_bits<T>(to_bits(values) & (~Word<T>{} >> 1));
}

// Bit i is set where a[i] > b[i].
template <class V>
PV_INLINE std::uint32_t greater_mask(V a, V b) {
#if defined(PV_ISA_AVX512)
  if constexpr (kIsFloat<Scalar<V>>) return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ);
  else return _mm512_cmp_pd_mask(a, b, _CMP_GT_OQ);
#elif defined(PV_X86)
  PV_BY_TYPE(movemask, , reinterpret_cast<V>(a > b));
#else
  const auto greater = a > b;
  std::uint32_t mask = 0;
  for (int i = 0; i < kLanes<Scalar<V>>; ++i) mask |= greater[i] & (1 << i);
  return mask;
#endif
}

// Hides where a vector came from. The compiler then neither repeats its load for each use nor
// fuses a product into the addition that follows.
template <class V>
PV_INLINE V pinned(V values) {
#if defined(PV_X86)
  __asm__("" : "+v"(values));
#else
  __asm__("" : "+w"(values));
#endif
  return values;
}

// Returns `place` and moves it on, in a way that keeps the compiler from holding a pointer for
// every step of an unrolled loop and running out of registers.
template <class T>
PV_INLINE T* advance(T*& place, Index step) {
  T* const before = place;
  place += step;
  __asm__("" : "+r"(place));
  return before;
}

template <class V>
PV_INLINE Scalar<V> largest_lane(V values) {
  Scalar<V> largest = values[0];
  for (int i = 1; i < kLanes<Scalar<V>>; ++i) largest = values[i] > largest ? values[i] : largest;
  return largest;
}

template <class T>
PV_INLINE Vec<T> lane_numbers() {
  Vec<T> numbers{};
  PV_UNROLL
  for (int i = 0; i < kLanes<T>; ++i) numbers[i] = static_cast<T>(i);
  return numbers;
}

}  // namespace pv::PV_ISA
