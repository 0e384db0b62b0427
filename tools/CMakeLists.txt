add_subdirectory(common)
add_subdirectory(pooling-compile)
add_subdirectory(pooling-opt)
add_subdirectory(pooling-run)
