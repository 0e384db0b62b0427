add_library(PoolingHip SHARED Hip.cpp HipDriver.cpp)
target_link_libraries(PoolingHip PUBLIC PoolingOptions PRIVATE PoolingLauncher)
set_target_properties(PoolingHip PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
