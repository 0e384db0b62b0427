# Shared, so that the GPU check can load it in place of libPoolingCuda.
add_library(PoolingEmulator SHARED
  Emulator.cpp
  Grid.cpp
  KernelCache.cpp
  Memory.cpp
  Retarget.cpp
)
target_include_directories(PoolingEmulator SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(PoolingEmulator PUBLIC PoolingOptions PRIVATE LLVM)
set_target_properties(PoolingEmulator PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
