find_package(GTest REQUIRED)

add_pooling_executable(pooling-unit-tests
  InterpreterTest.cpp
  WindowAxisTest.cpp

  LINK_LIBS
  GTest::gtest_main
  PoolingReference
  PoolingWindow
)
