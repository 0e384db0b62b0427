add_library(Pooling SHARED
  Compiler.cpp
  Errors.cpp
  Frameworks.cpp
)
pooling_use_mlir(Pooling)
target_link_libraries(Pooling PRIVATE PoolingCompiler PoolingFrameworks)
# CMake would define a symbol that the shared precompiled header lacks.
set_target_properties(Pooling PROPERTIES DEFINE_SYMBOL "")
