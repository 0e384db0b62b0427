add_pooling_tool(pooling-compile poolingCompileMain pooling-compile.cpp LINK_LIBS PoolingDriver)
