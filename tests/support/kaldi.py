"""kaldi-native-fbank, called with pyvoice's arguments."""

import kaldi_native_fbank as knf
import numpy as np


def kaldi_options(cepstral=False, sr=16000, n_mels=23, n_mfcc=None, **settings):
    options = knf.MfccOptions() if cepstral else knf.FbankOptions()
    settings = {"samp_freq": sr, "num_bins": n_mels, "dither": 0, **settings}
    if n_mfcc:
        settings["num_ceps"] = n_mfcc
    for name, value in settings.items():
        groups = (options, options.frame_opts, options.mel_opts)
        setattr(next(group for group in groups if hasattr(group, name)), name, value)
    return options


def kaldi_features(y, cepstral=False, sr=16000, scale_to_int16=True, **settings):
    online = (knf.OnlineMfcc if cepstral else knf.OnlineFbank)(
        kaldi_options(cepstral, sr, **settings)
    )
    online.accept_waveform(sr, (y * 32768 if scale_to_int16 else y).tolist())
    online.input_finished()
    frames = [online.get_frame(i) for i in range(online.num_frames_ready)]
    return np.array(frames, np.float32).reshape(len(frames), online.dim)
