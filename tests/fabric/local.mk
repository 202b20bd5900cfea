test_sources += \
	tests/fabric/fit_maps.c \
	tests/fabric/garment_verdicts.c \
	tests/fabric/losses.c \
	tests/fabric/materials.c \
	tests/fabric/rest_shapes.c \
	tests/fabric/verdicts.c
