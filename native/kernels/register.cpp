// Offers our kernels to ggml as an "extra buffer type", which is how its own repacked weights plug in.
// ggml-cpu.patch calls seamline_add_kernels. docs/engine.md says what they gain.
#include "traits.h"

void seamline_add_kernels(std::vector<ggml_backend_buffer_type_t>& types);

#if defined(__AVX512VNNI__) && defined(__AVX512BW__) && !defined(_MSC_VER)

// GCC 12 warns of this inside its own intrinsics.
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <cstdlib>

#include "attention.h"
#include "gelu.h"
#include "matmul.h"

namespace seamline {
namespace {

ggml_backend_buffer_type_t BufferType();

bool IsOurs(const ggml_tensor* weights) { return weights->buffer && weights->buffer->buft == BufferType(); }

class Kernels : public ggml::cpu::extra_buffer_type {
  bool supports_op(ggml_backend_dev_t, const ggml_tensor* op) override {
    return op->op == GGML_OP_MUL_MAT && IsOurs(op->src[0]) && Matmul::Supports(op);
  }

  ggml::cpu::tensor_traits* get_tensor_traits(const ggml_tensor* op) override {
    if (op->op == GGML_OP_MUL_MAT && IsOurs(op->src[0])) return &matmul_;
    if (op->op == GGML_OP_FLASH_ATTN_EXT && Attention::Supports(op)) return &attention_;
    if (op->op == GGML_OP_UNARY && Gelu::Supports(op)) return &gelu_;
    return nullptr;
  }

  Matmul matmul_;
  Attention attention_;
  Gelu gelu_;
};

ggml_backend_buffer_t Allocate(ggml_backend_buffer_type_t type, size_t size) {
  ggml_backend_buffer_t buffer = ggml_backend_buft_alloc_buffer(ggml_backend_cpu_buffer_type(), size);
  if (!buffer) return nullptr;
  buffer->buft = type;
  buffer->iface.get_tensor = nullptr;
  buffer->iface.cpy_tensor = nullptr;
  buffer->iface.set_tensor = [](ggml_backend_buffer_t, ggml_tensor* tensor, const void* data, size_t offset, size_t bytes) {
    GGML_ASSERT(offset == 0 && bytes == ggml_nbytes(tensor));
    Matmul::Pack(tensor, data);
  };
  return buffer;
}

ggml_backend_buffer_type_t BufferType() {
  static ggml_backend_buffer_type type = [] {
    ggml_backend_buffer_type made = {};
    made.iface.get_name = [](ggml_backend_buffer_type_t) { return "CPU_SEAMLINE"; };
    made.iface.alloc_buffer = Allocate;
    made.iface.get_alignment = [](ggml_backend_buffer_type_t) -> size_t { return 64; };
    made.device = ggml_backend_reg_dev_get(ggml_backend_cpu_reg(), 0);
    made.context = new Kernels();
    return made;
  }();
  return &type;
}

}  // namespace
}  // namespace seamline

void seamline_add_kernels(std::vector<ggml_backend_buffer_type_t>& types) {
  if (!std::getenv("SEAMLINE_STOCK_KERNELS")) types.push_back(seamline::BufferType());
}

#else

void seamline_add_kernels(std::vector<ggml_backend_buffer_type_t>&) {}

#endif
