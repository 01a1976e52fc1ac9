#pragma once

#include <napi.h>

#include <cstring>

// Every call is synchronous and runs in the engine process. lib/engine/addon.ts states the contracts.

Napi::Value Version(const Napi::CallbackInfo& info);
Napi::Value TakeLog(const Napi::CallbackInfo& info);
Napi::Value LoadBestBackends(const Napi::CallbackInfo& info);
Napi::Value LoadBackend(const Napi::CallbackInfo& info);
Napi::Value Devices(const Napi::CallbackInfo& info);
void CaptureLog();

Napi::Value ReadMetadata(const Napi::CallbackInfo& info);
Napi::Function DefineModel(Napi::Env env);

Napi::Value Quantize(const Napi::CallbackInfo& info);
Napi::Value Dequantize(const Napi::CallbackInfo& info);
Napi::Value Dense(const Napi::CallbackInfo& info);

template <typename T>
Napi::TypedArrayOf<T> CopyToArray(Napi::Env env, const T* values, size_t count) {
  auto array = Napi::TypedArrayOf<T>::New(env, count);
  if (count > 0) std::memcpy(array.Data(), values, count * sizeof(T));
  return array;
}

inline std::string StringArgument(const Napi::CallbackInfo& info, size_t index) {
  return info[index].As<Napi::String>().Utf8Value();
}

inline int32_t IntArgument(const Napi::CallbackInfo& info, size_t index) {
  return info[index].As<Napi::Number>().Int32Value();
}
