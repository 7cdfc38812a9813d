// The one table of feature families. Plans, streams, the C API and Python all read it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "features/clip_family.h"
#include "features/stage.h"

namespace pv {

template <class T>
class Families;

// What a family is measured on.
enum class Input {
  powers,
  // Slower, but powers in float32 lose the faintest frames.
  magnitudes,
  // Computed in float64, for what is read far below the loudest bin.
  precise_powers,
  // Powers or magnitudes, as ChromaOptions says, through filters at the clip's tuning.
  tuned_spectra,
  frame_samples,
  // A ClipFamily, which cannot stream. All the others are Stages.
  whole_clip,
};

enum Trait : unsigned {
  // A value of 0 stands for one that does not exist, and is left out when pooling.
  has_gaps = 1,
  // Its rows sum up the clip, so it has no frames and is not pooled.
  statistics = 2,
  // It scales each frame up however faint, so denormals count.
  scales_up = 4,
  // A step of some Python function, with inputs that a recipe cannot give.
  unlisted = 8,
  // It rests on the channel's pitch track, and perhaps on its formants too.
  reads_pitch = 16,
  reads_formants = 32,
};

// A family's rows are numbered from 0, unless they have names.
struct Rows {
  Index count;
  std::vector<std::string> names = {};
};

template <class T>
struct FamilyKind {
  // Exactly one of the two.
  struct Maker {
    using OfStage = std::unique_ptr<const Stage<T>> (*)(Families<T>&);
    using OfClip = std::unique_ptr<const ClipFamily<T>> (*)(Families<T>&);
    Maker(OfStage make) : stage(make) {}
    Maker(OfClip make) : clip(make) {}
    OfStage stage = nullptr;
    OfClip clip = nullptr;
  };

  const char* name;
  Input input;
  unsigned traits;
  Rows (*rows)(const FeatureOptions&);
  Maker make;

  bool has(Trait trait) const { return traits & trait; }
  bool streams() const { return input != Input::whole_clip; }
};

template <class T>
const std::vector<FamilyKind<T>>& family_kinds();

// Refuses an unknown name.
template <class T>
const FamilyKind<T>& family_kind(const std::string& name);

// What the binding shows of a listed family.
struct FamilySummary {
  std::string name;
  bool streams, has_gaps, is_statistics;
  std::vector<std::string> row_names;
};

std::vector<FamilySummary> listed_families();

// The rows of each of options.families, found without building any table.
std::vector<Index> count_rows(const FeatureOptions& options);

}  // namespace pv
