add_subdirectory(common)
add_subdirectory(plugin)
add_subdirectory(pooling-compile)
add_subdirectory(pooling-lsp-server)
add_subdirectory(pooling-opt)
add_subdirectory(pooling-run)
# This comes after the programs that start it.
add_subdirectory(pooling-read-bytecode)
