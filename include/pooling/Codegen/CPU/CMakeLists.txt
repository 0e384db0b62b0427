pooling_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name CPU)
pooling_doc(Passes.td cpu-passes.md -gen-pass-doc)
