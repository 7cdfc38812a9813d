# YIN, linear prediction, gain control, and the ways back from spectra to sound.
