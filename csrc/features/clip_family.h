// A family that cannot be measured tile by tile, and so is given the clip's samples.
#pragma once

#include <functional>
#include <memory>

#include "features/sink.h"
#include "transforms/part.h"

namespace pv {

template <class T>
class VoiceRun;

template <class T>
class ClipFamily {
 public:
  // Sees each tile of a magnitude spectrogram, in order.
  using Observer = std::function<void(T* tile, Index first_frame, Index n_frames)>;

  // What it shares with the plan's other families.
  struct Shared {
    Observer observer;
    VoiceRun<T>* voice;  // of this part, if some family reads the pitch
  };

  struct Shape {
    Index rows;
    // For a clip in parts: the samples needed on each side of one, what its offset must be a
    // multiple of, and whether all parts must be surveyed before the first is pushed.
    Index context = 0, alignment = 1;
    bool needs_survey = false;
  };

  // One way through one channel. A clip that fits in memory is one part, and is not surveyed.
  class Run {
   public:
    virtual ~Run() = default;
    virtual void survey(const Part<T>&, Workspace&) {}
    // Frames go to the sink at the plan's hop. Statistics go as one frame, at the last part.
    virtual void push(const Part<T>& part, Sink<T>& sink, Workspace& workspace,
                      const Shared& shared) = 0;
  };

  explicit ClipFamily(const Shape& shape) : shape(shape) {}
  virtual ~ClipFamily() = default;

  virtual std::unique_ptr<Run> start() const = 0;
  virtual Index bytes() const { return 0; }
  // Whether `push` shows its observer the spectra of this STFT, which saves the plan a pass.
  virtual bool analyses_with(const StftOptions&) const { return false; }

  const Shape shape;
};

}  // namespace pv
