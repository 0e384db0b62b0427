# The Debian package, which the target `package` builds. Python comes as a wheel.
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/pooling RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} Pooling Unspecified /)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The pooling project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "MLIR dialect and compiler for pooling ops")
string(JOIN "\n" CPACK_PACKAGE_DESCRIPTION
  "It compiles the pools of neural networks for CPUs and GPUs. This"
  "package has the tools, the C and C++ libraries with their headers, and a"
  "plugin for mlir-opt.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps misses this library, which it finds through a link.
set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS libllvm${llvm})
# pooling-compile links a shared library through a C compiler.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev | libc-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libmlir-${llvm}-dev, llvm-${llvm}-dev, mlir-${llvm}-tools")
include(CPack)
