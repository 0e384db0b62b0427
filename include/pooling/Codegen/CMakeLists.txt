add_subdirectory(Dialect)

pooling_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name PoolingCodegen)
