add_pooling_tool(pooling-read-bytecode poolingReadBytecodeMain pooling-read-bytecode.cpp
  LINK_LIBS PoolingInput PoolingPipelines)
# It is no tool for users. The compiler finds it beside the shared libraries.
set_target_properties(pooling-read-bytecode PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
if(NOT POOLING_SELF_CONTAINED)
  foreach(user Pooling pooling-compile pooling-opt pooling-run)
    add_dependencies(${user} pooling-read-bytecode)
  endforeach()
endif()
