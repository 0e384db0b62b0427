add_library(PoolingCuda SHARED Cuda.cpp Driver.cpp Launcher.cpp PendingLaunches.cpp)
target_link_libraries(PoolingCuda PUBLIC PoolingOptions PRIVATE ${CMAKE_DL_LIBS})
# The driver calls back when a graph is destroyed, which may be after a dlclose.
target_link_options(PoolingCuda PRIVATE LINKER:-z,nodelete)
set_target_properties(PoolingCuda PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
