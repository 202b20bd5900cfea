core_sources += \
	src/solver/opencl/api.c \
	src/solver/opencl/api.h \
	src/solver/opencl/arrays.c \
	src/solver/opencl/cache.c \
	src/solver/opencl/cache.h \
	src/solver/opencl/devices.c \
	src/solver/opencl/devices.h \
	src/solver/opencl/driver_search.c \
	src/solver/opencl/drivers.c \
	src/solver/opencl/drivers.h \
	src/solver/opencl/embedded.h \
	src/solver/opencl/files.c \
	src/solver/opencl/files.h \
	src/solver/opencl/guests.c \
	src/solver/opencl/kernel_folder.c \
	src/solver/opencl/launches.c \
	src/solver/opencl/listing.c \
	src/solver/opencl/opencl.c \
	src/solver/opencl/opencl.h \
	src/solver/opencl/program.c \
	src/solver/opencl/program_text.c \
	src/solver/opencl/sizes.c \
	src/solver/opencl/source.c \
	src/solver/opencl/source.h
