#include <ggml-cpp.h>
#include <llama-cpp.h>

#include <stdexcept>
#include <vector>

#include "addon.h"

namespace {

template <typename Function>
Function* CpuFunction(const char* name) {
  auto* cpu = ggml_backend_dev_backend_reg(ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_CPU));
  return reinterpret_cast<Function*>(ggml_backend_reg_get_proc_address(cpu, name));
}

struct ThreadpoolDeleter {
  void operator()(ggml_threadpool* pool) { CpuFunction<void(ggml_threadpool*)>("ggml_threadpool_free")(pool); }
};

class Model : public Napi::ObjectWrap<Model> {
 public:
  explicit Model(const Napi::CallbackInfo& info) : ObjectWrap(info) {
    auto options = info[1].As<Napi::Object>();
    auto number = [&](const char* name) { return options.Get(name).As<Napi::Number>().Int32Value(); };

    ggml_backend_dev_t gpus[2] = {};
    if (options.Get("gpu").IsString()) {
      gpus[0] = ggml_backend_dev_by_name(options.Get("gpu").ToString().Utf8Value().c_str());
      if (!gpus[0]) throw std::invalid_argument("no such device");
    }
    auto model_params = llama_model_default_params();
    model_params.devices = gpus;
    model_params.n_gpu_layers = gpus[0] ? -1 : 0;
    // Most weights are repacked, so a mapping would hold them in memory twice.
    model_params.load_mode = LLAMA_LOAD_MODE_NONE;
    model_.reset(llama_model_load_from_file(StringArgument(info, 0).c_str(), model_params));
    if (!model_) throw std::runtime_error("the weights did not load");

    auto params = llama_context_default_params();
    params.n_ctx = number("contextTokens");
    params.n_batch = params.n_ubatch = number("batchTokens");
    params.n_seq_max = number("sequences");
    params.n_threads = params.n_threads_batch = number("threads");
    params.embeddings = options.Get("encoder").ToBoolean();
    params.n_outputs_max = params.embeddings ? 0 : params.n_seq_max;
    params.pooling_type = LLAMA_POOLING_TYPE_NONE;
    params.kv_unified = true;
    params.no_perf = true;
    context_.reset(llama_init_from_model(model_.get(), params));
    if (!context_) throw std::runtime_error("the context could not be made");

    // Without a pool of its own, ggml starts new threads for every batch.
    auto pool_params = ggml_threadpool_params_default(params.n_threads);
    pool_params.poll = 1;
    pool_.reset(CpuFunction<ggml_threadpool*(ggml_threadpool_params*)>("ggml_threadpool_new")(&pool_params));
    llama_attach_threadpool(context_.get(), pool_.get(), nullptr);

    const size_t most_outputs = params.embeddings ? size_t{params.n_batch} * llama_model_n_embd(model_.get())
                                                  : size_t{params.n_seq_max} * llama_vocab_n_tokens(vocabulary());
    outputs_ = Napi::Persistent(Napi::ArrayBuffer::New(info.Env(), most_outputs * sizeof(float)));

    auto self = info.This().As<Napi::Object>();
    self["width"] = llama_model_n_embd(model_.get());
    self["startToken"] = llama_vocab_bos(vocabulary());
    self["endToken"] = llama_vocab_eos(vocabulary());
  }

  Napi::Value Tokenize(const Napi::CallbackInfo& info) {
    const std::string text = StringArgument(info, 0);
    std::vector<llama_token> tokens(text.size() + 2);
    auto run = [&] {
      return llama_tokenize(vocabulary(), text.data(), text.size(), tokens.data(), tokens.size(), false, false);
    };
    int32_t count = run();
    if (count < 0) {  // Normalization can lengthen the text.
      tokens.resize(-count);
      count = run();
    }
    return CopyToArray(info.Env(), tokens.data(), count);
  }

  Napi::Value Piece(const Napi::CallbackInfo& info) {
    std::vector<char> bytes(-llama_token_to_piece(vocabulary(), IntArgument(info, 0), nullptr, 0, 0, false));
    llama_token_to_piece(vocabulary(), IntArgument(info, 0), bytes.data(), bytes.size(), 0, false);
    return CopyToArray(info.Env(), reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }

  Napi::Value Decode(const Napi::CallbackInfo& info) {
    auto rows = info[3].As<Napi::Int32Array>();
    Run(info, llama_decode, rows.Data(), rows.ElementLength());
    auto logits = Napi::Array::New(info.Env());
    const size_t count = llama_vocab_n_tokens(vocabulary());
    for (uint32_t i = 0; i < rows.ElementLength(); i++) {
      logits[i] = Output(llama_get_logits_ith(context(), rows[i]), i * count, count);
    }
    return logits;
  }

  Napi::Value Encode(const Napi::CallbackInfo& info) {
    const size_t count = Run(info, llama_encode, nullptr, 0);
    return Output(llama_get_embeddings(context()), 0, count * llama_model_n_embd(model_.get()));
  }

  void CopySequence(const Napi::CallbackInfo& info) {
    llama_memory_seq_cp(llama_get_memory(context()), IntArgument(info, 0), IntArgument(info, 1), -1, -1);
  }

  void ClearSequence(const Napi::CallbackInfo& info) {
    llama_memory_seq_rm(llama_get_memory(context()), IntArgument(info, 0), -1, -1);
  }

  void Free(const Napi::CallbackInfo&) {
    context_.reset();
    pool_.reset();
    model_.reset();
  }

 private:
  llama_context* context() {
    if (!context_) throw std::logic_error("the model has been freed");
    return context_.get();
  }

  const llama_vocab* vocabulary() { return llama_model_get_vocab(llama_get_model(context())); }

  // Every batch's results share one buffer: a new one each time would pile up until a garbage collection.
  Napi::Float32Array Output(const float* values, size_t offset, size_t count) {
    auto view = Napi::Float32Array::New(Env(), count, outputs_.Value(), offset * sizeof(float));
    std::memcpy(view.Data(), values, count * sizeof(float));
    return view;
  }

  // Runs the batch in arguments 0 to 2. Checks what llama.cpp would assert, or not check at all.
  size_t Run(const Napi::CallbackInfo& info, decltype(llama_decode) run, const int32_t* output_rows, size_t outputs) {
    auto tokens = info[0].As<Napi::Int32Array>();
    auto positions = info[1].As<Napi::Int32Array>();
    auto sequences = info[2].As<Napi::Int32Array>();
    const size_t count = tokens.ElementLength();
    if (count > llama_n_batch(context()) || positions.ElementLength() != count || sequences.ElementLength() != count ||
        outputs > llama_n_seq_max(context())) {
      throw std::length_error("the batch has the wrong size");
    }
    std::vector<int32_t> one_each(count, 1);
    std::vector<llama_seq_id*> sequence_of(count);
    for (size_t i = 0; i < count; i++) sequence_of[i] = sequences.Data() + i;
    std::vector<int8_t> is_output(count, run == llama_encode);
    for (size_t i = 0; i < outputs; i++) is_output.at(output_rows[i]) = true;

    const int32_t status = run(context(), {static_cast<int32_t>(count), tokens.Data(), nullptr, positions.Data(),
                                           one_each.data(), sequence_of.data(), is_output.data()});
    if (status != 0) throw std::runtime_error("llama.cpp refused the batch with status " + std::to_string(status));
    return count;
  }

  Napi::Reference<Napi::ArrayBuffer> outputs_;
  // Destroyed in reverse: the context uses both of the others.
  llama_model_ptr model_;
  std::unique_ptr<ggml_threadpool, ThreadpoolDeleter> pool_;
  llama_context_ptr context_;
};

}  // namespace

Napi::Function DefineModel(Napi::Env env) {
  return Model::DefineClass(env, "Model",
                            {
                                Model::InstanceMethod("tokenize", &Model::Tokenize),
                                Model::InstanceMethod("piece", &Model::Piece),
                                Model::InstanceMethod("decode", &Model::Decode),
                                Model::InstanceMethod("encode", &Model::Encode),
                                Model::InstanceMethod("copySequence", &Model::CopySequence),
                                Model::InstanceMethod("clearSequence", &Model::ClearSequence),
                                Model::InstanceMethod("free", &Model::Free),
                            });
}

Napi::Value ReadMetadata(const Napi::CallbackInfo& info) {
  gguf_context_ptr owner(gguf_init_from_file(StringArgument(info, 0).c_str(), {true, nullptr}));
  gguf_context* file = owner.get();
  if (!file) throw std::runtime_error("the header could not be read");
  auto metadata = Napi::Object::New(info.Env());
  for (int64_t i = 0; i < gguf_get_n_kv(file); i++) {
    const char* key = gguf_get_key(file, i);
    if (gguf_get_kv_type(file, i) == GGUF_TYPE_STRING) {
      metadata[key] = gguf_get_val_str(file, i);
    } else if (gguf_get_kv_type(file, i) == GGUF_TYPE_ARRAY && gguf_get_arr_type(file, i) == GGUF_TYPE_UINT8) {
      metadata[key] = CopyToArray(info.Env(), static_cast<const uint8_t*>(gguf_get_arr_data(file, i)), gguf_get_arr_n(file, i));
    }
  }
  return metadata;
}
