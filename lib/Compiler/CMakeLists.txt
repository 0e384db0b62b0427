add_pooling_library(PoolingCompiler
  Buffers.cpp
  Compilation.cpp
  Linker.cpp
  LoadedModule.cpp
  ModuleTable.cpp
  NativeExecutable.cpp
  ReferenceExecutable.cpp
  Source.cpp
  Targets.cpp

  LINK_LIBS
  PoolingPipelines
  PoolingReference
  PoolingRuntime
)
