"""The voice network: telling speech from other sounds, and female from male voices."""

# In samples, as in csrc/voice/network.h.
RATE, STEP, WINDOW = 16000, 400, 640
