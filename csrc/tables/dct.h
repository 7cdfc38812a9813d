// The cosine transform from log-mel bands to cepstral coefficients, with the lifter folded in.
#pragma once

#include "options.h"
#include "tables/matrix.h"

namespace pv {

Matrix dct_matrix(Index n_bands, const DctOptions& options);

}  // namespace pv
