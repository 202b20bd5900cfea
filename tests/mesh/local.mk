test_sources += \
	tests/mesh/crossing_counts.c \
	tests/mesh/mesh_support.c \
	tests/mesh/mesh_support.h \
	tests/mesh/scheduling.c \
	tests/mesh/surface_cleaning.c \
	tests/mesh/surface_filling.c \
	tests/mesh/surface_order.c \
	tests/mesh/tangle_stitching.c \
	tests/mesh/thread_laying.c
