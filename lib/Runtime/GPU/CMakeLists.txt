# The launcher that the CUDA and HIP runtimes each hold a private copy of.
add_library(PoolingLauncher STATIC Contexts.cpp Driver.cpp Launcher.cpp PendingLaunches.cpp)
target_link_libraries(PoolingLauncher PUBLIC PoolingOptions ${CMAKE_DL_LIBS})
# A driver calls back when a graph is destroyed, which may be after a dlclose.
target_link_options(PoolingLauncher INTERFACE LINKER:-z,nodelete)
set_target_properties(PoolingLauncher PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
