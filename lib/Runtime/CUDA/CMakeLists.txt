add_library(PoolingCuda SHARED Cuda.cpp CudaDriver.cpp)
target_link_libraries(PoolingCuda PUBLIC PoolingOptions PRIVATE PoolingLauncher)
set_target_properties(PoolingCuda PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
