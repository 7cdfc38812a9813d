#include "plan.h"

#include "base/denormals.h"

namespace pv {

void Plan::check_shapes(const Array& in, const Array& out, Index out_columns) const {
  require(in.size() > 0, "the input is empty");
  require(in.rows == input_rows(), "the input has ", in.rows, " rows where ", input_rows(),
          " are expected");
  require(out.channels == in.channels && out.rows == rows() && out.columns == out_columns,
          "the output must hold ", in.channels, " x ", rows(), " x ", out_columns, " values");
}

void Plan::run(const Array& in, const Array& out, Workspace& workspace) const {
  check_shapes(in, out, any_output_length() ? out.columns : columns(in.columns));
  const FlushDenormals flush(!needs_denormals());
  const Workspace::Scope scope(workspace);
  compute(in, out, workspace);
}

void Plan::run_pooled(const Array& in, const Array& out, Workspace& workspace) const {
  check_shapes(in, out, out.columns == 2 ? 2 : 1);
  const FlushDenormals flush(!needs_denormals());
  const Workspace::Scope scope(workspace);
  compute_pooled(in, out, workspace);
}

std::unique_ptr<Stream> Plan::open_stream() const { refuse("only feature plans can stream"); }

std::unique_ptr<LongClip> Plan::open_long_clip(const Array&) const {
  refuse("only feature plans can take a clip in parts");
}

void Plan::compute_pooled(const Array&, const Array&, Workspace&) const {
  refuse("only feature plans can pool their frames");
}

}  // namespace pv
