command_sources += \
	bench/bench.c \
	bench/compare.c \
	bench/crowd.c \
	bench/dance.c \
	bench/measure.c \
	bench/measure.h \
	bench/profile.c \
	bench/request.c \
	bench/request.h \
	bench/results.c \
	bench/results.h \
	bench/scenes.c \
	bench/scenes.h \
	bench/stage.c \
	bench/stage.h \
	bench/tables.c \
	bench/timing.c \
	bench/timing.h \
	bench/trace.c \
	bench/trace.h \
	bench/tune.c \
	bench/tune.h
shape_sources += \
	bench/shapes/dress.c \
	bench/shapes/field.c \
	bench/shapes/figure.c \
	bench/shapes/rows.c \
	bench/shapes/rows.h \
	bench/shapes/runner.c \
	bench/shapes/runner.h \
	bench/shapes/runner_file.c \
	bench/shapes/shape.c \
	bench/shapes/shape.h \
	bench/shapes/sheet.c
EXTRA_DIST += bench/plot.py bench/peers
