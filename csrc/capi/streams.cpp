#include "capi/boundary.h"
#include "features/front_ends.h"
#include "tables/window.h"

using namespace pv;
using namespace pv::capi;

struct pv_stream {
  explicit pv_stream(PlanPtr shared) : plan(std::move(shared)), stream(plan->open_stream()) {}
  PlanPtr plan;
  std::unique_ptr<Stream> stream;
};

namespace {

constexpr pv_stream_options kStreamDefaults{0,       22050,      "log_mel", 2048, 512,  0, 1,
                                            nullptr, "constant", 128,       0,    0,    0, 20,
                                            12,      6,          65,        1000, -100, 0, 0.1};

// The numeric fields that pv_fbank_options and KaldiOptions share.
template <class From, class To>
void copy_fbank_fields(const From& from, To& to) {
  to.sr = from.sr;
  to.n_mels = from.n_mels;
  to.scale_to_int16 = from.scale_to_int16;
  to.frame_length_ms = from.frame_length_ms;
  to.frame_shift_ms = from.frame_shift_ms;
  to.dither = from.dither;
  to.preemph_coeff = from.preemph_coeff;
  to.remove_dc_offset = from.remove_dc_offset;
  to.round_to_power_of_two = from.round_to_power_of_two;
  to.snip_edges = from.snip_edges;
  to.use_energy = from.use_energy;
  to.raw_energy = from.raw_energy;
  to.htk_compat = from.htk_compat;
  to.use_log_fbank = from.use_log_fbank;
  to.use_power = from.use_power;
  to.blackman_coeff = from.blackman_coeff;
  to.energy_floor = from.energy_floor;
  to.low_freq = from.low_freq;
  to.high_freq = from.high_freq;
}

pv_fbank_options fbank_defaults() {
  pv_fbank_options options{};
  copy_fbank_fields(KaldiOptions{}, options);
  options.window_type = "povey";
  return options;
}

FeatureOptions stream_features(const pv_stream_options& given) {
  FeatureOptions options;
  options.families = family_names(given.features);
  options.spectrum.sr = given.sr;
  StftOptions& stft = options.spectrum.stft;
  stft.n_fft = given.n_fft;
  stft.hop_length = given.hop_length;
  stft.center = given.center != 0;
  stft.pad_mode = text_of("pad_mode", given.pad_mode);
  require_between("n_fft", given.n_fft, 2, kMaxFftSize);
  const Index win_length = given.win_length ? given.win_length : given.n_fft;
  require_between("win_length", win_length, 1, given.n_fft);
  if (given.window) stft.window.assign(given.window, given.window + win_length);
  else stft.window = cosine_window({0.5, 0.5}, win_length, true);
  options.mel.n_mels = given.n_mels;
  options.mel.htk = given.htk != 0;
  options.mel.fmin = given.fmin;
  options.mel.fmax = given.fmax == 0 ? kUnset : given.fmax;
  options.dct.n_mfcc = given.n_mfcc;
  options.chroma.filters.n_chroma = given.n_chroma;
  options.contrast.n_bands = given.n_bands;
  options.pitch.fmin = given.pitch_fmin;
  options.pitch.fmax = given.pitch_fmax;
  options.pitch.lookahead = given.pitch_lookahead;
  options.floor.floor_db = given.floor_db;
  options.tuning = given.tuning;
  return options;
}

// Without a chunk, flushes.
pv_status advance(pv_stream* handle, const Chunk* chunk, float* out, std::size_t max_frames,
                  std::size_t* n_frames) {
  if (n_frames) *n_frames = 0;
  if (!handle || !n_frames || (!out && max_frames > 0)) return PV_BAD_ARGUMENT;
  if (chunk && !is_readable(*chunk)) return PV_BAD_ARGUMENT;
  Stream& stream = *handle->stream;
  const RowsOf<float> rows{out, stream.rows(), true};
  const Index capacity = std::min(max_frames, kMaxLength);
  const StreamResult result =
      chunk ? stream.process(*chunk, rows, capacity) : stream.flush(rows, capacity);
  if (result.status == StreamResult::ok) *n_frames = result.count;
  return status_of(result);
}

}  // namespace

void pv_stream_options_defaults(pv_stream_options* options, size_t struct_size) {
  write_defaults(kStreamDefaults, options, struct_size);
}

void pv_fbank_options_defaults(pv_fbank_options* options, size_t struct_size) {
  write_defaults(fbank_defaults(), options, struct_size);
}

pv_status pv_stream_create(const pv_stream_options* options, pv_stream** stream, pv_error* error) {
  return create(stream, error,
                [&] { return feature_plan(stream_features(completed(kStreamDefaults, options))); });
}

pv_status pv_fbank_stream_create(const pv_fbank_options* options, pv_stream** stream,
                                 pv_error* error) {
  return create(stream, error, [&] {
    const pv_fbank_options given = completed(fbank_defaults(), options);
    KaldiOptions kaldi;
    copy_fbank_fields(given, kaldi);
    kaldi.window_type = text_of("window_type", given.window_type);
    return feature_plan(kaldi_features(kaldi));
  });
}

pv_status pv_stream_create_like(const pv_stream* like, pv_stream** stream, pv_error* error) {
  return create(stream, error, [&] {
    require(like != nullptr, "like is NULL; give a stream");
    return like->plan;
  });
}

void pv_stream_destroy(pv_stream* stream) { delete stream; }

size_t pv_stream_n_values(const pv_stream* stream) { return stream ? stream->stream->rows() : 0; }

size_t pv_stream_latency(const pv_stream* stream) { return stream ? stream->stream->latency() : 0; }

size_t pv_stream_max_frames(const pv_stream* stream, size_t n_samples) {
  return stream ? stream->stream->max_frames(std::min(n_samples, kMaxLength)) : 0;
}

pv_status pv_stream_process(pv_stream* stream, const float* samples, size_t n_samples, float* out,
                            size_t max_frames, size_t* n_frames) {
  const Chunk chunk{samples, SampleType::float32, static_cast<Index>(n_samples)};
  return advance(stream, &chunk, out, max_frames, n_frames);
}

pv_status pv_stream_process_int16(pv_stream* stream, const int16_t* samples, size_t n_samples,
                                  float* out, size_t max_frames, size_t* n_frames) {
  const Chunk chunk{samples, SampleType::int16, static_cast<Index>(n_samples)};
  return advance(stream, &chunk, out, max_frames, n_frames);
}

pv_status pv_stream_flush(pv_stream* stream, float* out, size_t max_frames, size_t* n_frames) {
  return advance(stream, nullptr, out, max_frames, n_frames);
}

pv_status pv_stream_reset(pv_stream* stream) {
  return stream ? status_of(stream->stream->reset()) : PV_BAD_ARGUMENT;
}

pv_status pv_stream_means(pv_stream* stream, float* out, size_t capacity) {
  if (!stream || !out) return PV_BAD_ARGUMENT;
  if (capacity < pv_stream_n_values(stream)) return PV_OUTPUT_TOO_SMALL;
  return status_of(stream->stream->means(out));
}
