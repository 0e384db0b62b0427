find_package(GTest REQUIRED)

add_pooling_executable(pooling-unit-tests
  FrameworksTest.cpp
  CompilerTest.cpp
  DialectTest.cpp
  InterpreterTest.cpp
  WindowAxisTest.cpp

  LINK_LIBS
  GTest::gmock
  GTest::gtest_main
  PoolingFrameworks
  Pooling
  PoolingReference
  PoolingRuntime
  PoolingTransforms
  PoolingWindow
)
