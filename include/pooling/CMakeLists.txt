add_subdirectory(Codegen)
add_subdirectory(Dialect/IR)
add_subdirectory(Codegen/GPU)
