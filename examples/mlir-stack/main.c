// Calls the function of model.mlir through upstream's C interface.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// The descriptor of a memref<?xf32>.
typedef struct {
  float *allocated, *aligned;
  intptr_t offset, size, stride;
} MemRef;

// NOLINTNEXTLINE(readability-identifier-naming): upstream chooses the name.
void _mlir_ciface_halve(MemRef *result, MemRef *input);

int main(void) {
  float data[] = {1, 2, 3, 4, 5};
  MemRef x = {data, data, 0, 5, 1}, y;
  _mlir_ciface_halve(&y, &x);
  for (intptr_t i = 0; i < y.size; ++i)
    printf("%g\n", y.aligned[y.offset + i]);
  free(y.allocated);
}
