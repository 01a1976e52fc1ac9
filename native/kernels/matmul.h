// Q4_0 and Q8_0 weights times Q8_0 activations, as in ggml, but with 32 outputs across two vectors,
// so that no sum crosses lanes. A token's result is the same whatever else is in its batch.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <cstring>

#include "tasks.h"

namespace seamline {

class Matmul : public ggml::cpu::tensor_traits {
 public:
  static bool Supports(const ggml_tensor* op) {
    const ggml_tensor *weights = op->src[0], *input = op->src[1];
    return (weights->type == GGML_TYPE_Q4_0 || weights->type == GGML_TYPE_Q8_0) && ggml_n_dims(weights) == 2 &&
           weights->ne[1] % kPanel == 0 && input->type == GGML_TYPE_F32 && input->ne[2] * input->ne[3] == 1 &&
           input->nb[0] == sizeof(float) && (!input->buffer || ggml_backend_buft_is_host(input->buffer->buft));
  }

  // For each panel of 32 rows and each block of 32 columns: the rows' scales, then their values four bytes at a time.
  static void Pack(ggml_tensor* tensor, const void* data) {
    const size_t block_bytes = ggml_type_size(tensor->type);
    const uint32_t to_unsigned = tensor->type == GGML_TYPE_Q8_0 ? 0x80808080 : 0;
    const int64_t blocks = tensor->ne[0] / kBlock;
    auto* from = static_cast<const uint8_t*>(data);
    for (int64_t row = 0; row < tensor->ne[1]; row++) {
      for (int64_t block = 0; block < blocks; block++, from += block_bytes) {
        auto* to = static_cast<uint8_t*>(tensor->data) + (row / kPanel * blocks + block) * kPanel * block_bytes;
        std::memcpy(to + row % kPanel * 2, from, 2);
        for (size_t group = 0; group < block_bytes / 4; group++) {
          uint32_t values;
          std::memcpy(&values, from + 2 + 4 * group, 4);
          values ^= to_unsigned;
          std::memcpy(to + kScaleBytes + (group * kPanel + row % kPanel) * 4, &values, 4);
        }
      }
    }
  }

  bool work_size(int, const ggml_tensor* op, size_t& size) override {
    size = ggml_nelements(op->src[1]) / kBlock * sizeof(Activations);
    return true;
  }

  bool compute_forward(ggml_compute_params* params, ggml_tensor* op) override {
    op->src[0]->type == GGML_TYPE_Q4_0 ? Run<4>(params, op) : Run<8>(params, op);
    return true;
  }

 private:
  static constexpr int kBlock = 32;
  static constexpr int kPanel = 32;
  static constexpr int kScaleBytes = 2 * kPanel;
  // Six tokens take 24 of the 32 vector registers for their sums.
  static constexpr int kTileTokens = 6;
  static constexpr int kTaskTokens = 8 * kTileTokens;

  struct Activations {
    int32_t values[kBlock / 4];
    float scale;
    // Cancels the offset that makes the weights unsigned.
    int32_t correction;
  };

  template <int kBits>
  static void Run(const ggml_compute_params* params, ggml_tensor* op) {
    const ggml_tensor *weights = op->src[0], *input = op->src[1];
    const int64_t blocks = weights->ne[0] / kBlock, panels = weights->ne[1] / kPanel, tokens = input->ne[1];
    if (tokens == 0) return;
    auto* activations = static_cast<Activations*>(params->wdata);
    for (int64_t token = tokens * params->ith / params->nth; token < tokens * (params->ith + 1) / params->nth; token++) {
      auto* row = reinterpret_cast<const float*>(static_cast<const char*>(input->data) + token * input->nb[1]);
      for (int64_t block = 0; block < blocks; block++) {
        Quantize(row + block * kBlock, 1 << (kBits - 1), activations[token * blocks + block]);
      }
    }

    static constexpr decltype(&Tile<kBits, 1>) tiles[] = {Tile<kBits, 1>, Tile<kBits, 2>, Tile<kBits, 3>,
                                                          Tile<kBits, 4>, Tile<kBits, 5>, Tile<kBits, 6>};
    const int64_t task_panels = tokens < kTaskTokens ? 2 : 1, across = DivideUp(panels, task_panels);
    ShareTasks(params, across * DivideUp(tokens, kTaskTokens), [&](int64_t task) {
      const int64_t first_panel = task % across * task_panels, first_token = task / across * kTaskTokens;
      for (int64_t panel = first_panel; panel < std::min(panels, first_panel + task_panels); panel++) {
        for (int64_t token = first_token; token < std::min(tokens, first_token + kTaskTokens); token += kTileTokens) {
          tiles[std::min<int64_t>(kTileTokens, tokens - token) - 1](
              static_cast<const uint8_t*>(weights->data) + panel * kPanel * weights->nb[1], activations + token * blocks,
              blocks, static_cast<float*>(op->data) + token * op->ne[0] + panel * kPanel, op->ne[0]);
        }
      }
    });
  }

  static void Quantize(const float* values, int weight_offset, Activations& out) {
    const __m512 low = _mm512_loadu_ps(values), high = _mm512_loadu_ps(values + 16);
    const float largest = _mm512_reduce_max_ps(_mm512_max_ps(_mm512_abs_ps(low), _mm512_abs_ps(high)));
    const __m512 factor = _mm512_set1_ps(largest > 1e-30f ? 127 / largest : 0);
    const __m512i first = _mm512_cvtps_epi32(low * factor), second = _mm512_cvtps_epi32(high * factor);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out.values), _mm512_cvtepi32_epi8(first));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out.values + 4), _mm512_cvtepi32_epi8(second));
    out.scale = largest * (1.0f / 127);
    out.correction = -weight_offset * _mm512_reduce_add_epi32(_mm512_add_epi32(first, second));
  }

  // GCC copies the intrinsic's sum to another register on every use, which spills a full tile.
  static void AddDots(__m512i& sum, __m512i weights, __m512i values) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(weights), "v"(values));
  }

  template <int kBits, int kTokens>
  static void Tile(const uint8_t* panel, const Activations* activations, int64_t blocks, float* out, int64_t stride) {
    __m512 totals[kTokens][2] = {};
    for (int64_t block = 0; block < blocks; block++, panel += kScaleBytes + kPanel * kBlock * kBits / 8) {
      __m512i sums[kTokens][2];
      for (int t = 0; t < kTokens; t++) sums[t][0] = sums[t][1] = _mm512_set1_epi32(activations[t * blocks + block].correction);

#pragma GCC unroll 8
      for (int group = 0; group < kBlock / 4; group++) {
        __m512i weights[2];
        for (int half = 0; half < 2; half++) {
          // A Q4_0 byte holds a value from the block's first half, under one from its second.
          weights[half] = _mm512_loadu_si512(panel + kScaleBytes + (group % kBits * 2 + half) * 64);
          if (kBits == 4 && group >= 4) weights[half] = _mm512_srli_epi16(weights[half], 4);
          if (kBits == 4) weights[half] &= _mm512_set1_epi8(15);
        }
#pragma GCC unroll 6
        for (int t = 0; t < kTokens; t++) {
          const __m512i values = _mm512_set1_epi32(activations[t * blocks + block].values[group]);
          AddDots(sums[t][0], weights[0], values);
          AddDots(sums[t][1], weights[1], values);
        }
      }

      for (int half = 0; half < 2; half++) {
        const __m512 scales = _mm512_cvtph_ps(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(panel) + half));
#pragma GCC unroll 6
        for (int t = 0; t < kTokens; t++) {
          const __m512 scale = scales * activations[t * blocks + block].scale;
          totals[t][half] = _mm512_fmadd_ps(_mm512_cvtepi32_ps(sums[t][half]), scale, totals[t][half]);
        }
      }
    }
    for (int t = 0; t < kTokens; t++) {
      for (int half = 0; half < 2; half++) _mm512_storeu_ps(out + t * stride + 16 * half, totals[t][half]);
    }
  }
};

}  // namespace seamline
