# Turns on the vector instructions that this machine has, so that a checkout compiles one CPU back end, not 14.
# GGML_NATIVE would do the same, but ggml refuses it for back ends that load at run time.
if(MSVC OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  return()
endif()

file(TOUCH "${CMAKE_BINARY_DIR}/empty.c")
execute_process(
  COMMAND "${CMAKE_C_COMPILER}" -march=native -dM -E "${CMAKE_BINARY_DIR}/empty.c"
  OUTPUT_VARIABLE host_macros)

foreach(pair
    SSE42:SSE4_2 AVX:AVX AVX2:AVX2 BMI2:BMI2 FMA:FMA F16C:F16C AVX_VNNI:AVXVNNI
    AVX512:AVX512BW AVX512_VBMI:AVX512VBMI AVX512_VNNI:AVX512VNNI AVX512_BF16:AVX512BF16)
  string(REPLACE ":" ";" pair "${pair}")
  list(GET pair 0 option)
  list(GET pair 1 macro)
  if(host_macros MATCHES "#define __${macro}__ ")
    set(GGML_${option} ON)
  else()
    set(GGML_${option} OFF)
  endif()
endforeach()

# As in the published variants, which use the 512-bit form of these instructions where there is one.
if(GGML_AVX512_VNNI)
  set(GGML_AVX_VNNI OFF)
endif()
