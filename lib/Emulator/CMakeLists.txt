# Shared, so that the GPU check can load it in place of libPoolingCuda, unless
# that would take a second copy of LLVM.
set(kind SHARED)
if(POOLING_SELF_CONTAINED)
  set(kind STATIC)
endif()
add_library(PoolingEmulator ${kind}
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
set_target_properties(PoolingEmulator PROPERTIES DEFINE_SYMBOL ""
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
