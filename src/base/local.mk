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
	src/base/intake_rules.c \
	src/base/intake_rules.h \
	src/base/motion.c \
	src/base/motion.h \
	src/base/pool.c \
	src/base/pool.h \
	src/base/sections.c \
	src/base/sections.h \
	src/base/sorted.c \
	src/base/sorted.h \
	src/base/spelling.c \
	src/base/spelling.h \
	src/base/stopwatch.h \
	src/base/vector.h
