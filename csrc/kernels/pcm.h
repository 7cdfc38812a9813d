// Stored samples to floats, and channels to their mean. Nothing here touches memory past n values.
#pragma once

#include "kernels/shuffle.h"

namespace pv::PV_ISA {

PV_INLINE std::uint8_t reversed_bytes(std::uint8_t word) { return word; }
PV_INLINE std::uint16_t reversed_bytes(std::uint16_t word) { return __builtin_bswap16(word); }
PV_INLINE std::uint32_t reversed_bytes(std::uint32_t word) { return __builtin_bswap32(word); }
PV_INLINE std::uint64_t reversed_bytes(std::uint64_t word) { return __builtin_bswap64(word); }

// out[i] = decode(word i), in a loop that the compiler vectorises.
template <class W, class T, class Decode>
PV_INLINE void unpack_words(const std::uint8_t* __restrict bytes, bool big_endian, Index n,
                            T* __restrict out, Decode decode) {
  const auto word = [bytes](Index i) {
    W stored;
    __builtin_memcpy(&stored, bytes + i * sizeof(W), sizeof(W));
    return stored;
  };
  if (big_endian) {
    for (Index i = 0; i < n; ++i) out[i] = decode(reversed_bytes(word(i)));
  } else {
    for (Index i = 0; i < n; ++i) out[i] = decode(word(i));
  }
}

template <class Stored, class W, class T>
PV_INLINE void unpack_scaled(const std::uint8_t* bytes, bool big_endian, Index n, T scale, T* out) {
  unpack_words<W>(bytes, big_endian, n, out, [scale](W word) {
    return static_cast<T>(__builtin_bit_cast(Stored, word)) * scale;
  });
}

// The word in which 24-bit sample i begins, or the next one.
template <int Next>
struct WordOfSample {
  static constexpr int source(int i, int) { return 3 * i / 4 + Next; }
};

template <class T>
void unpack_24_bits(const std::uint8_t* bytes, bool big_endian, Index n, T* out) {
  constexpr T scale = 0x1p-31;
  Index i = 0;
#if !defined(PV_ISA_SSE2)  // which cannot shift each lane by its own count
  if constexpr (kIsFloat<T>) {
    constexpr int L = kLanes<T>;
    const Bits<T> shifts = __builtin_convertvector(lane_numbers<T>(), Bits<T>) * 24 % 32;
    for (; 3 * i + 4 * L <= 3 * n; i += L) {
      Vec<T> words;
      __builtin_memcpy(&words, bytes + 3 * i, sizeof words);
      const Bits<T> first = to_bits(shuffle<WordOfSample<0>>(words, words));
      const Bits<T> second = to_bits(shuffle<WordOfSample<1>>(words, words));
      const Bits<T> low = first >> shifts | second << 1 << (31 - shifts);
      const Bits<T> top =
          big_endian ? low << 24 | (low & 0xff00) << 8 | (low >> 8 & 0xff00) : low << 8;
      store(out + i,
            __builtin_convertvector(reinterpret_cast<Vec<std::int32_t>>(top), Vec<T>) * scale);
    }
  }
#endif
  const int highest = big_endian ? 0 : 2;
  for (; i < n; ++i) {
    const std::uint8_t* sample = bytes + 3 * i;
    const std::uint32_t top =
        std::uint32_t{sample[highest]} << 24 | sample[1] << 16 | sample[2 - highest] << 8;
    out[i] = static_cast<T>(static_cast<std::int32_t>(top)) * scale;
  }
}

// ITU-T G.711, on the scale of 16-bit samples.
PV_INLINE int from_mu_law(int code) {
  const int bits = ~code, segment = bits >> 4 & 7;
  const int size = (((bits & 15) * 8 + 132) << segment) - 132;
  return bits & 128 ? -size : size;
}

PV_INLINE int from_a_law(int code) {
  const int bits = code ^ 0x55, segment = bits >> 4 & 7, step = (bits & 15) * 16 + 8;
  const int size = segment == 0 ? step : (step + 256) << segment >> 1;
  return bits & 128 ? size : -size;
}

template <class T>
void unpack(const std::uint8_t* bytes, StoredType type, Index n, T* out) {
  using Byte = std::uint8_t;
  const bool big = type.big_endian;
  switch (type.encoding) {
    case Encoding::u8:
      return unpack_words<Byte>(bytes, false, n, out, [](int x) { return (x - 128) * T{0x1p-7}; });
    case Encoding::s8: return unpack_scaled<std::int8_t, Byte>(bytes, false, n, T{0x1p-7}, out);
    case Encoding::s16:
      return unpack_scaled<std::int16_t, std::uint16_t>(bytes, big, n, T{0x1p-15}, out);
    case Encoding::s24: return unpack_24_bits(bytes, big, n, out);
    case Encoding::s32:
      return unpack_scaled<std::int32_t, std::uint32_t>(bytes, big, n, T{0x1p-31}, out);
    case Encoding::s64:
      return unpack_scaled<std::int64_t, std::uint64_t>(bytes, big, n, T{0x1p-63}, out);
    case Encoding::f32: return unpack_scaled<float, std::uint32_t>(bytes, big, n, T{1}, out);
    case Encoding::f64: return unpack_scaled<double, std::uint64_t>(bytes, big, n, T{1}, out);
    case Encoding::mu_law:
      return unpack_words<Byte>(bytes, false, n, out,
                                [](int code) { return from_mu_law(code) * T{0x1p-15}; });
    case Encoding::a_law:
      return unpack_words<Byte>(bytes, false, n, out,
                                [](int code) { return from_a_law(code) * T{0x1p-15}; });
  }
}

template <class T>
MixEnergy mix_pairs(const T* pairs, Index n, T* out) {
  constexpr int L = kLanes<T>;
  Vec<T> of_sum{}, of_channels{};
  const auto mean = [&](const T* from) {
    const Complex<Vec<T>> pair = load_interleaved<T>(from);
    const Vec<T> sum = pair.re + pair.im;
    of_sum += sum * sum;
    of_channels += pair.re * pair.re + pair.im * pair.im;
    return sum * T{0.5};
  };
  Index i = 0;
  for (; i + L <= n; i += L) store(out + i, mean(pairs + 2 * i));
  if (i < n) {
    T rest[2 * L] = {};
    __builtin_memcpy(rest, pairs + 2 * i, 2 * (n - i) * sizeof(T));
    store_first(out + i, mean(rest), n - i);
  }
  return {sum_of_lanes(of_sum), sum_of_lanes(of_channels)};
}

template <class T>
MixEnergy mix_rows(const T* rows, Index stride, Index n_rows, Index n, T* out) {
  constexpr int L = kLanes<T>;
  Vec<T> of_sum{}, of_channels{};
  const auto mean = [&](auto load_row) {
    Vec<T> sum{}, squares{};
    for (Index row = 0; row < n_rows; ++row) {
      const Vec<T> values = load_row(rows + row * stride);
      sum += values;
      squares += values * values;
    }
    of_sum += sum * sum;
    of_channels += squares;
    return sum / static_cast<T>(n_rows);
  };
  Index i = 0;
  for (; i + L <= n; i += L) store(out + i, mean([i](const T* row) { return load(row + i); }));
  if (i < n)
    store_first(out + i, mean([=](const T* row) { return load_first(row + i, n - i); }), n - i);
  return {sum_of_lanes(of_sum), sum_of_lanes(of_channels)};
}

template <class T>
constexpr PcmKernels<T> pcm_kernels() {
  return {unpack<T>, mix_pairs<T>, mix_rows<T>};
}

}  // namespace pv::PV_ISA
