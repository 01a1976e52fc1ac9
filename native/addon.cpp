#include "addon.h"

static Napi::Object Init(Napi::Env env, Napi::Object exports) {
  CaptureLog();
  exports["version"] = Napi::Function::New(env, Version);
  exports["takeLog"] = Napi::Function::New(env, TakeLog);
  exports["loadBestBackends"] = Napi::Function::New(env, LoadBestBackends);
  exports["loadBackend"] = Napi::Function::New(env, LoadBackend);
  exports["devices"] = Napi::Function::New(env, Devices);
  exports["readMetadata"] = Napi::Function::New(env, ReadMetadata);
  exports["Model"] = DefineModel(env);
  exports["quantize"] = Napi::Function::New(env, Quantize);
  exports["dequantize"] = Napi::Function::New(env, Dequantize);
  exports["dense"] = Napi::Function::New(env, Dense);
  return exports;
}

NODE_API_MODULE(seamline, Init)
