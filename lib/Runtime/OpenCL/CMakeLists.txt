add_library(PoolingOpenCL SHARED Device.cpp Driver.cpp Launcher.cpp OpenCL.cpp)
target_link_libraries(PoolingOpenCL PUBLIC PoolingOptions PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(PoolingOpenCL PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
