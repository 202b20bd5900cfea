/* The layout of the sensors' sums, for the host that reads them and the kernels. */
#ifndef TL_KERNELS_SENSORS_RECORDS_H
#define TL_KERNELS_SENSORS_RECORDS_H

/* An object's row of `wrench_sum` has its force and then its torque about the device's origin. Each
 * number is 64 bits of fixed point: the low word, which is unsigned, and then the high word. */
enum { WRENCH_NUMBERS = 6, WRENCH_WORDS = 2 * WRENCH_NUMBERS };

/* Units in 1 N or 1 N·m: 2^36, for a range of 10^8. */
#define WRENCH_SCALE 68719476736.0f

#endif
