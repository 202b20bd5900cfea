core_sources += \
	src/base/affine.c \
	src/base/affine.h \
	src/base/box.h \
	src/base/check.c \
	src/base/check.h \
	src/base/cook.c \
	src/base/cook.h \
	src/base/error.c \
	src/base/error.h \
	src/base/pool.c \
	src/base/pool.h \
	src/base/sections.c \
	src/base/sections.h \
	src/base/spelling.c \
	src/base/spelling.h \
	src/base/transform.c \
	src/base/transform.h \
	src/base/vector.h
