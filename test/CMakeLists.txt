# `build/bin/pooling-lit PATH` runs any test or folder of tests from the source.
configure_file(pooling-lit.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/pooling-lit @ONLY
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                   WORLD_READ WORLD_EXECUTE)

add_subdirectory(fuzz)
add_subdirectory(unit)
