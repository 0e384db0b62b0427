// How a test plays the GPU, and the application's use of one CUDA graph.

#ifndef POOLING_TEST_DRIVER_H
#define POOLING_TEST_DRIVER_H

/// Runs all that is queued.
void driverCatchUp(void);

/// Begins or ends a capture of every stream, in the global mode.
void driverSetCapturing(int value);
void driverReplayGraph(void);
void driverDestroyGraph(void);

#endif // POOLING_TEST_DRIVER_H
