add_library(PoolingCuda SHARED Driver.cpp Launcher.cpp)
target_link_libraries(PoolingCuda PUBLIC PoolingOptions PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(PoolingCuda PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
