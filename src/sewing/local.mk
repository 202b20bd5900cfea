core_sources += \
	src/sewing/closing.c \
	src/sewing/detour.c \
	src/sewing/detour.h \
	src/sewing/facing.c \
	src/sewing/garment.c \
	src/sewing/garment.h \
	src/sewing/garmentcode.c \
	src/sewing/gather.c \
	src/sewing/line.c \
	src/sewing/line.h \
	src/sewing/obstacles.c \
	src/sewing/panel.c \
	src/sewing/pattern.c \
	src/sewing/pattern.h \
	src/sewing/pieces.c \
	src/sewing/pieces.h \
	src/sewing/sew.c \
	src/sewing/studio.c \
	src/sewing/studio.h \
	src/sewing/tiling.c \
	src/sewing/tiling.h
