# Our libraries link MLIR and LLVM as the stack around them does, because two
# copies of either in one process do not work together. The build uses this file,
# and so does the installed package, since the choice is its user's.

# Sets `result` to what upstream's mlir_target_link_libraries and llvm_config
# would link for `mlir_libs` and `llvm_components`. Those two can neither wrap it
# in a generator expression nor add it to an imported target.
function(pooling_get_upstream_libraries result mlir_libs llvm_components)
  if(MLIR_LINK_MLIR_DYLIB AND mlir_libs)
    set(mlir_libs MLIR)
  endif()
  if(LLVM_LINK_LLVM_DYLIB)
    set(llvm_libs LLVM)
  else()
    llvm_map_components_to_libnames(llvm_libs Support ${llvm_components})
  endif()
  set(${result} ${mlir_libs} ${llvm_libs} PARENT_SCOPE)
endfunction()
