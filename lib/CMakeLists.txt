add_subdirectory(Dialect/IR)
add_subdirectory(Pipelines)
add_subdirectory(Reference)
add_subdirectory(Window)
