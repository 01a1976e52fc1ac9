#pragma once

#include "traits.h"

namespace seamline {

inline int64_t DivideUp(int64_t count, int64_t size) { return (count + size - 1) / size; }

// Waits for every thread, then shares out tasks as each thread comes free. All of an op's threads must call it.
template <typename Task>
void ShareTasks(const ggml_compute_params* params, int64_t count, Task task) {
  if (params->ith == 0) ggml_threadpool_chunk_set(params->threadpool, params->nth);
  ggml_barrier(params->threadpool);
  for (int64_t index = params->ith; index < count; index = ggml_threadpool_chunk_add(params->threadpool, 1)) task(index);
}

}  // namespace seamline
