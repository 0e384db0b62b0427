find_package(GTest REQUIRED)

add_pooling_executable(pooling-unit-tests
  FrameworksTest.cpp
  InterpreterTest.cpp
  WindowAxisTest.cpp

  LINK_LIBS
  GTest::gtest_main
  PoolingFrameworks
  PoolingReference
  PoolingWindow
)
