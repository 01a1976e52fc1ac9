// Attention with 32 queries across two vectors, so that the softmax crosses no lanes and nothing is transposed
// but the queries. Keys that none of the 32 may see, such as other sequences', cost nothing.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <cmath>

#include "tasks.h"
#include "vec.h"

namespace seamline {

class Attention : public ggml::cpu::tensor_traits {
 public:
  // With no ALiBi bias, llama.cpp's mask holds only zero and minus infinity.
  static bool Supports(const ggml_tensor* op) {
    const ggml_tensor *q = op->src[0], *k = op->src[1], *v = op->src[2], *mask = op->src[3];
    const bool has_extras = op->src[4] || ggml_get_op_params_f32(op, 1) != 0 || ggml_get_op_params_f32(op, 2) != 0;
    return !has_extras && q->type == GGML_TYPE_F32 && k->type == GGML_TYPE_F16 && v->type == GGML_TYPE_F16 &&
           q->ne[3] == 1 && q->ne[0] % 16 == 0 && q->ne[0] <= kMostWidth && ggml_are_same_shape(k, v) && mask &&
           mask->type == GGML_TYPE_F16 && mask->ne[2] * mask->ne[3] == 1;
  }

  bool work_size(int threads, const ggml_tensor* op, size_t& size) override {
    size = threads * ScratchBytes(op) + 64;
    return true;
  }

  // A row is one query in one of the heads that share a head of keys.
  bool compute_forward(ggml_compute_params* params, ggml_tensor* op) override {
    const int64_t key_heads = op->src[1]->ne[2], rows = op->src[0]->ne[1] * op->src[0]->ne[2] / key_heads;
    const int64_t groups = DivideUp(rows, kLanes);
    auto* scratch = reinterpret_cast<Lanes*>(GGML_PAD(reinterpret_cast<uintptr_t>(params->wdata), 64) + params->ith * ScratchBytes(op));
    ShareTasks(params, key_heads * groups, [&](int64_t task) {
      const int64_t first = task % groups * kLanes;
      Attend(op, task / groups, first, std::min<int64_t>(kLanes, rows - first), scratch);
    });
    return true;
  }

 private:
  static constexpr int kLanes = 32;
  static constexpr int kMostWidth = 128;
  static constexpr int kTile = 8;
  static constexpr int kValueChunk = 64;

  struct Lanes {
    __m512 half[2];
    float& operator[](int lane) { return reinterpret_cast<float*>(half)[lane]; }
  };

  struct Key {
    int32_t index;
    uint32_t seen_by;
  };

  static int64_t MostKeys(const ggml_tensor* op) { return GGML_PAD(op->src[1]->ne[1], 16); }
  static size_t ScratchBytes(const ggml_tensor* op) { return MostKeys(op) * (sizeof(Lanes) + sizeof(Key)); }

  template <typename T>
  static T* Row(const ggml_tensor* tensor, int64_t i1, int64_t i2) {
    return reinterpret_cast<T*>(static_cast<char*>(tensor->data) + i1 * tensor->nb[1] + i2 * tensor->nb[2]);
  }

  static void Widen(const ggml_tensor* tensor, int64_t key, int64_t head, float* out) {
    for (int64_t i = 0; i < tensor->ne[0] / 16; i++) {
      // A head's rows lie too far apart for the processor to fetch them ahead by itself.
      if (i % 2 == 0) __builtin_prefetch(Row<__m256i>(tensor, key + 2 * kTile, head) + i);
      _mm512_store_ps(out + 16 * i, _mm512_cvtph_ps(_mm256_loadu_si256(Row<__m256i>(tensor, key, head) + i)));
    }
  }

  // Lists the keys that some row may see, padded to whole tiles with keys that none sees.
  static int64_t FindKeys(const ggml_tensor* op, const int64_t* query_of, int rows, Key* keys) {
    const int64_t total = op->src[1]->ne[1];
    int64_t count = 0;
    for (int64_t first = 0; first < total; first += 16) {
      const __mmask32 inside = (1u << std::min<int64_t>(16, total - first)) - 1;
      __m512i seen = _mm512_setzero_si512();
      for (int row = 0; row < rows; row++) {
        const __m512i bias = _mm512_maskz_loadu_epi16(inside, Row<uint16_t>(op->src[3], query_of[row], 0) + first);
        const __mmask16 open = _mm512_mask_testn_epi16_mask(inside, bias, _mm512_set1_epi16(0x7fff));
        seen = _mm512_mask_or_epi32(seen, open, seen, _mm512_set1_epi32(1u << row));
      }
      alignas(64) uint32_t seen_by[16];
      _mm512_store_si512(seen_by, seen);
      for (int i = 0; i < 16; i++) {
        if (seen_by[i]) keys[count++] = {static_cast<int32_t>(first + i), seen_by[i]};
      }
    }
    for (; count % kTile != 0; count++) keys[count] = {keys[0].index, 0};
    return count;
  }

  // sums[i] += the sum over n of scalars[i * across + n * along] * vectors[n].
  static void MultiplyTile(const float* scalars, int across, int along, const Lanes* vectors, int64_t count, Lanes* sums) {
    Lanes tile[kTile];
    std::copy_n(sums, kTile, tile);
    for (int64_t n = 0; n < count; n++) {
#pragma GCC unroll 8
      for (int i = 0; i < kTile; i++) {
        const __m512 scalar = _mm512_set1_ps(scalars[i * across + n * along]);
        for (int h = 0; h < 2; h++) tile[i].half[h] = _mm512_fmadd_ps(scalar, vectors[n].half[h], tile[i].half[h]);
      }
    }
    std::copy_n(tile, kTile, sums);
  }

  static void Attend(const ggml_tensor* op, int64_t key_head, int64_t first_row, int rows, Lanes* scores) {
    const ggml_tensor *q = op->src[0], *k = op->src[1], *v = op->src[2];
    const int64_t width = q->ne[0], sharing = q->ne[2] / k->ne[2];
    const float scale = ggml_get_op_params_f32(op, 0);

    int64_t query_of[kLanes], head_of[kLanes];
    Lanes columns[kMostWidth];
    std::fill_n(columns, width, Lanes{});
    for (int row = 0; row < rows; row++) {
      query_of[row] = (first_row + row) / sharing;
      head_of[row] = key_head * sharing + (first_row + row) % sharing;
      const float* query = Row<float>(q, query_of[row], head_of[row]);
      for (int64_t i = 0; i < width; i++) columns[i][row] = query[i] * scale;
    }
    auto* keys = reinterpret_cast<Key*>(scores + MostKeys(op));
    const int64_t count = FindKeys(op, query_of, rows, keys);

    alignas(64) float wide[kValueChunk * kMostWidth];
    for (int64_t first = 0; first < count; first += kTile) {
      for (int i = 0; i < kTile; i++) Widen(k, keys[first + i].index, key_head, wide + i * kMostWidth);
      std::fill_n(scores + first, kTile, Lanes{});
      MultiplyTile(wide, kMostWidth, 1, columns, width, scores + first);
    }
    Lanes totals = Exponentiate(keys, count, scores);

    std::fill_n(columns, width, Lanes{});
    for (int64_t first = 0; first < count; first += kValueChunk) {
      const int64_t chunk = std::min<int64_t>(kValueChunk, count - first);
      for (int64_t i = 0; i < chunk; i++) Widen(v, keys[first + i].index, key_head, wide + i * width);
      for (int64_t i = 0; i < width; i += kTile) MultiplyTile(wide + i, 1, width, scores + first, chunk, columns + i);
    }
    for (int row = 0; row < rows; row++) {
      float* out = Row<float>(op, head_of[row], query_of[row]);
      const float share = totals[row] > 0 ? 1 / totals[row] : 0;
      for (int64_t i = 0; i < width; i++) out[i] = columns[i][row] * share;
    }
  }

  // Turns scores into the softmax's numerators, and returns its denominators.
  static Lanes Exponentiate(const Key* keys, int64_t count, Lanes* scores) {
    Lanes totals = {};
    for (int h = 0; h < 2; h++) {
      __m512 largest = _mm512_set1_ps(-INFINITY);
      for (int64_t i = 0; i < count; i++) {
        largest = _mm512_mask_max_ps(largest, keys[i].seen_by >> (16 * h), largest, scores[i].half[h]);
      }
      for (int64_t i = 0; i < count; i++) {
        const __mmask16 seen = keys[i].seen_by >> (16 * h);
        // The floor keeps the results clear of subnormal numbers, which are slow.
        const __m512 gap = _mm512_max_ps(_mm512_maskz_sub_ps(seen, scores[i].half[h], largest), _mm512_set1_ps(-60));
        totals.half[h] += scores[i].half[h] = _mm512_maskz_mov_ps(seen, ggml_v_expf(gap));
      }
    }
    return totals;
  }
};

}  // namespace seamline
