#include "resampling/resampler.h"

#include <utility>

#include "base/array.h"
#include "base/dispatch.h"

namespace pv {
namespace {

constexpr double kMostRatio = 4096;
// The new inputs that each step has room for, at least.
constexpr Index kLeastRoom = 2048;

}  // namespace

template <class T>
Resampler<T>::Resampler(const KernelSet& set, const ResamplerOptions& options)
    : kernels_(kernels_for<T>(set)),
      orig_sr_(options.orig_sr),
      target_sr_(options.target_sr),
      ratio_(target_sr_ / orig_sr_) {
  require_positive("orig_sr", orig_sr_);
  require_positive("target_sr", target_sr_);
  require(ratio_ >= 1 / kMostRatio && ratio_ <= kMostRatio, "rates of ", orig_sr_, " and ",
          target_sr_, " Hz are over ", kMostRatio, " times apart; check that both are in Hz");
  require_within("orig_sr", orig_sr_, 0, 1e12);
  const ResamplerDesign design = design_resampler(orig_sr_, target_sr_, options.res_type);
  rounding_ = design.rounding;

  // The first converter applies the gain. `scale` turns a count of its inputs into the resampler's.
  double gain = options.gain, latency = 0, scale = 1;
  const auto add = [&](ConverterPtr<T> converter) {
    latency += scale * converter->shape.latency;
    scale *= converter->shape.step;
    gain = 1;
    converters_.push_back(std::move(converter));
  };
  for (const TapStep& step : design.before) add(make_converter<T>(set, step, gain));
  for (const SharpStep& step : design.sharp) {
    const Index kept_for_later = design.after.empty() ? 0 : design.after.front().reach + 2;
    const double allowed = (options.most_latency * orig_sr_ - latency) / scale - kept_for_later;
    add(make_converter<T>(set, step, gain, allowed));
  }
  for (const TapStep& step : design.after) add(make_converter<T>(set, step, gain));
  latency_ = std::lrint(std::ceil(latency));
}

template <class T>
Index Resampler<T>::unpadded_length(Index n) const {
  return std::min(length(n), static_cast<Index>(n * target_sr_ / orig_sr_ + rounding_));
}

template <class T>
Index Resampler<T>::ready(Index n) const {
  for (const auto& converter : converters_) n = converter->ready(n);
  return n;
}

template <class T>
Index Resampler<T>::bytes() const {
  Index total = 0;
  for (const auto& converter : converters_) total += converter->bytes();
  return total;
}

template <class T>
void Resampler<T>::run(const T* in, Index n, T* out, Index n_out, Validity validity,
                       Workspace& workspace) const {
  const Workspace::Scope scope(workspace);
  Run run(*this, workspace);
  const auto fill = [&](Index first, Index count, T* to) {
    std::copy_n(in + first, count, to);
    if (validity == Validity::unchecked) require_valid_samples(kernels_, in, first, first + count);
    workspace.progress(std::max(count, length(count)));
  };
  std::fill(run.finish(run.push(n, fill, out)), out + n_out, T{});
}

template <class T>
Resampler<T>::Run::Run(const Resampler& resampler, Workspace& workspace) : resampler_(resampler) {
  Index arriving = 0;
  queues_.reserve(resampler.converters_.size());
  for (const auto& converter : resampler.converters_) {
    const auto& shape = converter->shape;
    const Index waiting = std::lrint(std::ceil(shape.batch * shape.step));
    // With room for whole batches, little is left over to be moved to the front.
    const Index capacity = shape.history + round_up(kLeastRoom, waiting) + arriving;
    queues_.push_back({*converter, capacity, workspace.take<T>(capacity + shape.slack),
                       converter->take_scratch(workspace)});
    arriving = shape.batch;
  }
  reset();
}

template <class T>
void Resampler<T>::Run::reset() {
  for (Queue& queue : queues_) {
    queue.start = queue.converter.first_input(0);
    queue.received = queue.done = 0;
    std::fill(queue.inputs, queue.tail(), T{});
  }
  most_outputs_ = std::numeric_limits<Index>::max();
}

template <class T>
Index Resampler<T>::Run::Queue::make_room() {
  const Index needed = std::min(converter.first_input(done), received);
  if (needed > start) {
    std::copy(inputs + (needed - start), tail(), inputs);
    start = needed;
  }
  return capacity - (received - start);
}

template <class T>
T* Resampler<T>::Run::drain(Index step, Pace pace, T* out) {
  Queue& queue = queues_[step];
  const Converter<T>& converter = queue.converter;
  const bool is_last = step + 1 == length_of(queues_);
  const Index unit = pace == Pace::at_once ? converter.shape.burst : converter.shape.batch;
  const Index ready = converter.ready(queue.received) / unit * unit;
  if (ready <= queue.done) return out;
  std::fill_n(queue.tail(), converter.shape.slack, T{});
  const auto produce = [&](Index n, T* to) {
    const T* in = queue.inputs + (converter.first_input(queue.done) - queue.start);
    converter.run(in, queue.done, queue.done + n, to, queue.scratch);
    queue.done += n;
  };
  if (is_last) {
    const Index n = std::min(ready, most_outputs_) - queue.done;
    if (n > 0) produce(n, out);
    return out + n;
  }
  Queue& next = queues_[step + 1];
  while (queue.done < ready && n_given() < most_outputs_) {
    const Index n = std::min(ready - queue.done, next.make_room() / unit * unit);
    produce(n, next.tail());
    next.received += n;
    out = drain(step + 1, Pace::batches, out);
  }
  return out;
}

template <class T>
T* Resampler<T>::Run::settle(T* out) {
  for (Index step = 0; step < length_of(queues_); ++step) out = drain(step, Pace::at_once, out);
  return out;
}

template <class T>
T* Resampler<T>::Run::finish(T* out) {
  most_outputs_ = resampler_.unpadded_length(n_taken());
  const auto silence = [](Index, Index count, T* to) { std::fill_n(to, count, T{}); };
  // Just enough silence, so that no block is computed in vain.
  Index n = 1;
  while (resampler_.ready(n_taken() + n) < most_outputs_) n += 1 + resampler_.latency() / 16;
  return settle(push(n, silence, out));
}

template class Resampler<float>;
template class Resampler<double>;

}  // namespace pv
