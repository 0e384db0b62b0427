# Shared, so that the GPU check can load it in place of libPoolingCuda.
add_library(PoolingEmulator SHARED
  Emulator.cpp
  Grid.cpp
  KernelCache.cpp
  Memory.cpp
  Retarget.cpp
)
target_include_directories(PoolingEmulator SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(PoolingEmulator PUBLIC PoolingOptions)
pooling_link_upstream(PoolingEmulator PRIVATE
  LLVM_COMPONENTS Analysis BitReader Core OrcJIT Passes nativecodegen)
set_target_properties(PoolingEmulator PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
