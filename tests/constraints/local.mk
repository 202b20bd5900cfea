test_sources += \
	tests/constraints/constraint_support.c \
	tests/constraints/constraint_support.h \
	tests/constraints/control_points.c \
	tests/constraints/cutoff_and_recoil.c \
	tests/constraints/lost_vertices.c \
	tests/constraints/scene_constraints.c \
	tests/constraints/springs_and_locks.c \
	tests/constraints/user_plugins.c \
	tests/constraints/world_clock.c
