pooling_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name GPU)
pooling_doc(Passes.td gpu-passes.md -gen-pass-doc)
