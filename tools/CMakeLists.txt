add_subdirectory(pooling-opt)
