add_pooling_library(PoolingInput
  Bytecode.cpp
  Input.cpp
  TextLimits.cpp
  VerifierGaps.cpp
)
