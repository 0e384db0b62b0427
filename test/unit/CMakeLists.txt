find_package(GTest REQUIRED)

add_pooling_executable(pooling-unit-tests
  WindowAxisTest.cpp

  LINK_LIBS
  GTest::gtest_main
  PoolingWindow
)
