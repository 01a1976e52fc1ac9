cmake_minimum_required(VERSION 3.19)
project(seamline C CXX)

option(SEAMLINE_ALL_CPUS "Build every CPU variant, as a published binary must" OFF)
set(SEAMLINE_LLAMA_SOURCE "${CMAKE_SOURCE_DIR}/.cache/llama.cpp" CACHE PATH "llama.cpp's source")

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

# Every library lands in one folder, under its stock name, and finds the others beside itself.
# llama.cpp overwrites the variables without a suffix, to which Visual Studio would add a subfolder.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE "${CMAKE_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY_RELEASE "${CMAKE_BINARY_DIR}/bin")
set(CMAKE_PLATFORM_NO_VERSIONED_SONAME ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
if(APPLE)
  set(CMAKE_INSTALL_RPATH "@loader_path" "@loader_path/..")
else()
  set(CMAKE_INSTALL_RPATH "$ORIGIN")
endif()
if(MSVC)
  # cmake-js would give each DLL its own C runtime, but they pass open files to each other.
  set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreadedDLL)
else()
  # Asserts would otherwise carry the builder's paths.
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-ffile-prefix-map=${CMAKE_SOURCE_DIR}/=>")
endif()

set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(BUILD_SHARED_LIBS ON)
set(GGML_BACKEND_DL ON)
set(GGML_NATIVE OFF)
set(GGML_OPENMP OFF)
set(GGML_BLAS OFF)
set(GGML_CCACHE OFF)
set(GGML_CPU_ALL_VARIANTS ${SEAMLINE_ALL_CPUS})
set(LLAMA_BUILD_COMMON OFF)
set(LLAMA_OPENSSL OFF)
if(NOT SEAMLINE_ALL_CPUS)
  include(native/host-cpu.cmake)
endif()
add_subdirectory("${SEAMLINE_LLAMA_SOURCE}" llama EXCLUDE_FROM_ALL)
include(native/kernels/kernels.cmake)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 prints thousands of false warnings about its own AVX-512 headers.
  set(vector_sources ops.cpp vec.cpp amx/mmq.cpp arch/x86/repack.cpp llamafile/sgemm.cpp)
  list(TRANSFORM vector_sources PREPEND "${SEAMLINE_LLAMA_SOURCE}/ggml/src/ggml-cpu/")
  set_property(SOURCE ${vector_sources} TARGET_DIRECTORY ggml APPEND PROPERTY
    COMPILE_OPTIONS -Wno-uninitialized -Wno-maybe-uninitialized)
endif()

# llama.cpp has a small file for each of its many architectures. Compiled together, they share their headers' cost.
# The core files, and Gemma 4's, define names that would clash.
file(GLOB separate_sources "${SEAMLINE_LLAMA_SOURCE}/src/*.cpp" "${SEAMLINE_LLAMA_SOURCE}/src/models/gemma4.cpp")
set_source_files_properties(${separate_sources} TARGET_DIRECTORY llama PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(llama PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 40)

add_library(seamline SHARED native/addon.cpp native/backends.cpp native/model.cpp native/tensors.cpp ${CMAKE_JS_SRC})
set_target_properties(seamline PROPERTIES PREFIX "" SUFFIX ".node" CXX_VISIBILITY_PRESET hidden)
target_include_directories(seamline PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(seamline PRIVATE
  NAPI_VERSION=8
  NAPI_CPP_EXCEPTIONS
  NODE_ADDON_API_CPP_EXCEPTIONS_ALL
  # Electron forbids external buffers.
  NODE_API_NO_EXTERNAL_BUFFERS_ALLOWED)
target_link_libraries(seamline PRIVATE llama ${CMAKE_JS_LIB})

if(MSVC AND CMAKE_JS_NODELIB_DEF AND CMAKE_JS_NODELIB_TARGET)
  # cmake-js delays the loading of node.exe, and its hook finds Node-API in Electron's executable instead.
  target_link_libraries(seamline PRIVATE delayimp)
  execute_process(COMMAND ${CMAKE_AR} /def:${CMAKE_JS_NODELIB_DEF} /out:${CMAKE_JS_NODELIB_TARGET} ${CMAKE_STATIC_LINKER_FLAGS})
endif()
