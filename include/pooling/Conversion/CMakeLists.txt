pooling_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name PoolingConversion)
pooling_doc(Passes.td ConversionPasses.md -gen-pass-doc)
