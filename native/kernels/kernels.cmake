# Builds our kernels into each of ggml's CPU back ends. They are empty but in the variants with AVX-512 VNNI.
set(patch "${CMAKE_CURRENT_LIST_DIR}/ggml-cpu.patch")
execute_process(COMMAND git apply --ignore-whitespace --reverse --check "${patch}"
  WORKING_DIRECTORY "${SEAMLINE_LLAMA_SOURCE}" RESULT_VARIABLE unpatched ERROR_QUIET)
if(unpatched)
  execute_process(COMMAND git apply --ignore-whitespace "${patch}"
    WORKING_DIRECTORY "${SEAMLINE_LLAMA_SOURCE}" COMMAND_ERROR_IS_FATAL ANY)
endif()

get_directory_property(ggml_targets DIRECTORY "${SEAMLINE_LLAMA_SOURCE}/ggml/src" BUILDSYSTEM_TARGETS)
list(FILTER ggml_targets INCLUDE REGEX "^ggml-cpu")
list(FILTER ggml_targets EXCLUDE REGEX "-feats$")
foreach(target ${ggml_targets})
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_LIST_DIR}/register.cpp")
endforeach()
