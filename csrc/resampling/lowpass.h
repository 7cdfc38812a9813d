// The Kaiser-windowed sinc, as a function of time.
#pragma once

namespace pv {

// It has a gain of about 1 when sampled at every whole time.
class Lowpass {
 public:
  // `cutoff` is a share of Nyquist, and the window reaches `half_width` samples to each side.
  Lowpass(double cutoff, double half_width, double beta);

  double half_width() const { return half_width_; }
  double operator()(double time) const;

 private:
  double cutoff_, half_width_, beta_, peak_;
};

}  // namespace pv
