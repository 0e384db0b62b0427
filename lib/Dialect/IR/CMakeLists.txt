add_pooling_library(PoolingDialect
  Bytecode.cpp
  Canonicalization/Chains.cpp
  Canonicalization/Clamps.cpp
  Canonicalization/Geometry.cpp
  Canonicalization/Pads.cpp
  Canonicalization/Patterns.cpp
  Canonicalization/Simplifications.cpp
  Canonicalization/Transposes.cpp
  PoolingDialect.cpp
  PoolingOps.cpp
  ShapeInference.cpp
  Verification.cpp
  Windows.cpp

  LINK_LIBS
  PoolingWindow
)
