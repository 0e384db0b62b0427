cmake_minimum_required(VERSION 3.25)
project(PoolingInC LANGUAGES C)

find_package(Pooling REQUIRED COMPONENTS C)

add_executable(jit jit.c)
target_link_libraries(jit PRIVATE Pooling::CAPI)

add_custom_command(OUTPUT pool.o pool.h
  COMMAND Pooling::pooling-compile ${PROJECT_SOURCE_DIR}/pool.mlir
    --symbol=pool -o pool.o --header=pool.h
  DEPENDS pool.mlir)
add_executable(aot aot.c pool.o pool.h)
target_include_directories(aot PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(aot PRIVATE Pooling::Runtime m)
