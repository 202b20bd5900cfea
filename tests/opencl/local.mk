test_sources += \
	tests/opencl/opencl_devices.c \
	tests/opencl/opencl_program.c \
	tests/opencl/opencl_queue.c \
	tests/opencl/opencl_threads.c \
	tests/opencl/probe_support.c \
	tests/opencl/probe_support.h
