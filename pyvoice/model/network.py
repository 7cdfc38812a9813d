"""The voice network's time base."""

# In samples, as in csrc/voice/network.h.
RATE, STEP, WINDOW = 16000, 400, 640
