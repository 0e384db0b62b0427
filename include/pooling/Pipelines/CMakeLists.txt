pooling_tablegen(TransformOps.td TransformOps.h.inc -gen-op-decls)
pooling_tablegen(TransformOps.td TransformOps.cpp.inc -gen-op-defs)
