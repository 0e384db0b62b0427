cmake_minimum_required(VERSION 3.25)
project(OtherLLVM LANGUAGES C CXX)

# The stack's own MLIR, of any version. Pooling's C API needs none.
find_package(MLIR REQUIRED CONFIG)
find_package(Pooling 0.1 REQUIRED COMPONENTS C)

add_executable(host host.cpp)
target_compile_features(host PRIVATE cxx_std_17)
target_include_directories(host SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(host PRIVATE MLIRFuncDialect MLIRIR MLIRParser Pooling::CAPI)
# Otherwise libPooling.so would call this program's MLIR in place of its own.
target_link_options(host PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/hidden.map)
