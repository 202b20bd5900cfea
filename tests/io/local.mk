test_sources += \
	tests/io/ear_clipping.c \
	tests/io/fuzz_seeds.c \
	tests/io/fuzz_support.c \
	tests/io/fuzz_support.h \
	tests/io/mesh_files.c \
	tests/io/number_text.c \
	tests/io/obj_files.c \
	tests/io/point_caches.c \
	tests/io/volume_cells.c \
	tests/io/volume_files.c \
	tests/io/vtu_files.c
