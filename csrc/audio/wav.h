// The headers of WAV files: RIFF, its big-endian form RIFX, and RF64 and BW64 for large files.
#pragma once

#include "audio/pcm_reader.h"

namespace pv::audio {

// False for any other file. If the samples need a decoder, the layout has no channels and only says
// where they are.
bool find_wav_layout(const Source&, PcmLayout&);

}  // namespace pv::audio
