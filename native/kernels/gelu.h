// GELU in the tanh form that ggml uses, computed on vectors where ggml looks each value up in a table.
#pragma once

#include <immintrin.h>

#include "traits.h"
#include "vec.h"

namespace seamline {

class Gelu : public ggml::cpu::tensor_traits {
 public:
  static bool Supports(const ggml_tensor* op) {
    return ggml_get_unary_op(op) == GGML_UNARY_OP_GELU && op->type == GGML_TYPE_F32 && op->src[0]->type == GGML_TYPE_F32 &&
           ggml_is_contiguous(op) && ggml_is_contiguous(op->src[0]) && op->ne[0] % 16 == 0;
  }

  bool work_size(int, const ggml_tensor*, size_t& size) override {
    size = 0;
    return true;
  }

  bool compute_forward(ggml_compute_params* params, ggml_tensor* op) override {
    const int64_t vectors = ggml_nelements(op) / 16;
    for (int64_t i = vectors * params->ith / params->nth; i < vectors * (params->ith + 1) / params->nth; i++) {
      const __m512 x = _mm512_loadu_ps(static_cast<const float*>(op->src[0]->data) + 16 * i);
      // (1 + tanh(u)) / 2 is 1 / (1 + exp(-2u)).
      const __m512 exponent = x * (x * x * GELU_COEF_A + 1.0f) * (-2 * SQRT_2_OVER_PI);
      _mm512_storeu_ps(static_cast<float*>(op->data) + 16 * i, x / (ggml_v_expf(exponent) + 1.0f));
    }
    return true;
  }
};

}  // namespace seamline
