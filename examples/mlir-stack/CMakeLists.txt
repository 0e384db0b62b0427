cmake_minimum_required(VERSION 3.25)
project(Stack LANGUAGES C CXX)

# Upstream's own switch. Pooling's libraries follow it too.
option(MLIR_LINK_MLIR_DYLIB "Link the shared libMLIR, not its static libraries" ON)

find_package(Pooling 0.1 REQUIRED COMPONENTS MLIR)
list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(AddMLIR)

add_executable(stack-opt stack-opt.cpp)
target_link_libraries(stack-opt PRIVATE Pooling::Dialect Pooling::Guest)
mlir_target_link_libraries(stack-opt PRIVATE
  MLIROptLib
  MLIRRegisterAllDialects
  MLIRRegisterAllExtensions
  MLIRRegisterAllPasses
)
