add_pooling_library(PoolingInput
  Bytecode.cpp
  Input.cpp
  Pads.cpp
  TextLimits.cpp
)
