#include <ggml-cpp.h>

#include <stdexcept>

#include "addon.h"

namespace {

ggml_type TypeNamed(const std::string& name) {
  for (auto type : {GGML_TYPE_F32, GGML_TYPE_F16, GGML_TYPE_BF16, GGML_TYPE_Q8_0, GGML_TYPE_Q4_0, GGML_TYPE_IQ4_NL}) {
    if (name == ggml_type_name(type)) return type;
  }
  throw std::invalid_argument("unknown tensor type " + name);
}

size_t WholeRows(size_t length, size_t row_length) {
  if (row_length == 0 || length % row_length != 0) {
    throw std::invalid_argument(std::to_string(length) + " is no multiple of " + std::to_string(row_length));
  }
  return length / row_length;
}

// A matrix over JavaScript's memory, with no copy.
ggml_tensor* View(ggml_context* context, Napi::Float32Array values, size_t row_length) {
  auto* tensor = ggml_new_tensor_2d(context, GGML_TYPE_F32, row_length, WholeRows(values.ElementLength(), row_length));
  tensor->data = values.Data();
  return tensor;
}

}  // namespace

Napi::Value Quantize(const Napi::CallbackInfo& info) {
  auto values = info[0].As<Napi::Float32Array>();
  const size_t row_length = IntArgument(info, 1);
  const ggml_type type = TypeNamed(StringArgument(info, 2));
  const size_t rows = WholeRows(values.ElementLength(), row_length);
  WholeRows(row_length, ggml_blck_size(type));
  auto bytes = Napi::Uint8Array::New(info.Env(), rows * ggml_row_size(type, row_length));
  ggml_quantize_chunk(type, values.Data(), bytes.Data(), 0, rows, row_length, nullptr);
  return bytes;
}

Napi::Value Dequantize(const Napi::CallbackInfo& info) {
  auto bytes = info[0].As<Napi::Uint8Array>();
  const ggml_type type = TypeNamed(StringArgument(info, 1));
  const size_t count = WholeRows(bytes.ByteLength(), ggml_type_size(type)) * ggml_blck_size(type);
  auto values = Napi::Float32Array::New(info.Env(), count);
  if (count == 0) return values;
  if (type == GGML_TYPE_F32) {
    std::memcpy(values.Data(), bytes.Data(), bytes.ByteLength());
  } else {
    ggml_get_type_traits(type)->to_float(bytes.Data(), values.Data(), count);
  }
  return values;
}

Napi::Value Dense(const Napi::CallbackInfo& info) {
  static ggml_backend_t cpu = [] {
    ggml_backend_t backend = ggml_backend_init_by_type(GGML_BACKEND_DEVICE_TYPE_CPU, nullptr);
    if (!backend) throw std::runtime_error("no CPU back end is loaded");
    // These products are too small to repay starting threads.
    reinterpret_cast<ggml_backend_set_n_threads_t>(ggml_backend_reg_get_proc_address(
        ggml_backend_dev_backend_reg(ggml_backend_get_device(backend)), "ggml_backend_set_n_threads"))(backend, 1);
    return backend;
  }();

  auto weights = info[1].As<Napi::Float32Array>();
  auto bias = info[2].As<Napi::Float32Array>();
  const size_t outputs = bias.ElementLength();
  const size_t inputs = WholeRows(weights.ElementLength(), outputs);

  constexpr size_t kNodes = 8;
  ggml_context_ptr owner(ggml_init({kNodes * ggml_tensor_overhead() + ggml_graph_overhead_custom(kNodes, false), nullptr, true}));
  ggml_context* context = owner.get();
  auto* product = ggml_mul_mat(context, View(context, weights, inputs), View(context, info[0].As<Napi::Float32Array>(), inputs));
  auto result = Napi::Float32Array::New(info.Env(), ggml_nelements(product));
  product->data = result.Data();
  auto* last = ggml_add_inplace(context, product, View(context, bias, outputs));
  if (info[3].ToBoolean()) last = ggml_relu_inplace(context, last);

  ggml_cgraph* graph = ggml_new_graph_custom(context, kNodes, false);
  ggml_build_forward_expand(graph, last);
  if (ggml_backend_graph_compute(cpu, graph) != GGML_STATUS_SUCCESS) throw std::runtime_error("the product failed");
  return result;
}
