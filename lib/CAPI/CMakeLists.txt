add_library(Pooling SHARED
  Compiler.cpp
  Errors.cpp
)
pooling_use_mlir(Pooling)
target_link_libraries(Pooling PRIVATE PoolingCompiler)
# CMake would define a symbol that the shared precompiled header lacks.
set_target_properties(Pooling PROPERTIES DEFINE_SYMBOL "")
