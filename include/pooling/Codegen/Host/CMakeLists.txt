pooling_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name Host)
pooling_doc(Passes.td host-passes.md -gen-pass-doc)
