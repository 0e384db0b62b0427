pooling_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name PoolingTransforms)
pooling_doc(Passes.td TransformPasses.md -gen-pass-doc)
