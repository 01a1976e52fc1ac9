#include <ggml-backend.h>
#include <llama.h>

#include <mutex>
#include <utility>

#include "addon.h"

namespace {

constexpr size_t kMaxLogBytes = 1 << 16;
std::mutex log_mutex;
std::string log_text;

// llama.cpp gives the reason for a failure only in its log.
void AppendToLog(ggml_log_level level, const char* text, void*) {
  if (level == GGML_LOG_LEVEL_DEBUG) return;
  std::lock_guard lock(log_mutex);
  if (log_text.size() > kMaxLogBytes) log_text.erase(0, kMaxLogBytes / 2);
  if (level == GGML_LOG_LEVEL_ERROR) log_text += "error: ";
  log_text += text;
}

Napi::Array Features(Napi::Env env, ggml_backend_reg_t backend) {
  auto names = Napi::Array::New(env);
  auto list = reinterpret_cast<ggml_backend_get_features_t>(
      ggml_backend_reg_get_proc_address(backend, "ggml_backend_get_features"));
  for (auto* feature = list ? list(backend) : nullptr; feature && feature->name; feature++) {
    names[names.Length()] = feature->name;
  }
  return names;
}

}  // namespace

void CaptureLog() { llama_log_set(AppendToLog, nullptr); }

Napi::Value Version(const Napi::CallbackInfo& info) { return Napi::String::New(info.Env(), llama_version()); }

Napi::Value TakeLog(const Napi::CallbackInfo& info) {
  std::lock_guard lock(log_mutex);
  return Napi::String::New(info.Env(), std::exchange(log_text, {}));
}

Napi::Value LoadBestBackends(const Napi::CallbackInfo& info) {
  ggml_backend_load_all_from_path(StringArgument(info, 0).c_str());
  // With no back end registered, llama_backend_init would load libraries from the current directory.
  const bool loaded = ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_CPU) != nullptr;
  if (loaded) llama_backend_init();
  return Napi::Boolean::New(info.Env(), loaded);
}

Napi::Value LoadBackend(const Napi::CallbackInfo& info) {
  return Napi::Boolean::New(info.Env(), ggml_backend_load(StringArgument(info, 0).c_str()) != nullptr);
}

Napi::Value Devices(const Napi::CallbackInfo& info) {
  auto devices = Napi::Array::New(info.Env());
  for (uint32_t i = 0; i < ggml_backend_dev_count(); i++) {
    ggml_backend_dev_t device = ggml_backend_dev_get(i);
    ggml_backend_reg_t backend = ggml_backend_dev_backend_reg(device);
    auto entry = Napi::Object::New(info.Env());
    entry["name"] = ggml_backend_dev_name(device);
    entry["description"] = ggml_backend_dev_description(device);
    entry["backend"] = ggml_backend_reg_name(backend);
    entry["features"] = Features(info.Env(), backend);
    devices[i] = entry;
  }
  return devices;
}
