cmake_minimum_required(VERSION 3.25)
project(Stack LANGUAGES C CXX)

find_package(Pooling 0.1 REQUIRED COMPONENTS MLIR)

add_executable(stack-opt stack-opt.cpp)
target_link_libraries(stack-opt PRIVATE Pooling::Dialect Pooling::Guest)
