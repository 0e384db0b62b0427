add_subdirectory(Dialect)

pooling_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name PoolingCodegen)
pooling_doc(Passes.td codegen-passes.md -gen-pass-doc)
