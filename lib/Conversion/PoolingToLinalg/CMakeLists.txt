add_pooling_library(PoolingToLinalg
  Arithmetic.cpp
  Checks.cpp
  Extrema.cpp
  FractionalTables.cpp
  GenericBuilder.cpp
  Gradients.cpp
  IndexSpace.cpp
  PoolingToLinalg.cpp
  Reductions.cpp
  Results.cpp
  Sums.cpp
  Unpool.cpp
  WindowLayout.cpp

  LINK_LIBS
  PoolingDialect
)
