add_pooling_library(PoolingABI
  ApplyCallingConvention.cpp
  AssertSizes.cpp
  Bufferize.cpp
  CallLibm.cpp
  CallingConvention.cpp
  EmitModuleTable.cpp
  EraseSignedness.cpp
  FinalizeLLVM.cpp
  ShapeFunction.cpp
  Utils.cpp

  LINK_LIBS
  PoolingCodegenSupport
)
