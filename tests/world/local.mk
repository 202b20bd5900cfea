test_sources += \
	tests/world/flag_support.c \
	tests/world/flag_support.h \
	tests/world/solid_support.c \
	tests/world/solid_support.h \
	tests/world/spelling.c \
	tests/world/transforms.c \
	tests/world/world_attributes.c \
	tests/world/world_contact.c \
	tests/world/world_cuts.c \
	tests/world/world_handles.c \
	tests/world/world_motion.c \
	tests/world/world_particles.c \
	tests/world/world_refusals.c \
	tests/world/world_snapshots.c \
	tests/world/world_solids.c \
	tests/world/world_splits.c \
	tests/world/world_stamps.c \
	tests/world/world_states.c \
	tests/world/world_support.c \
	tests/world/world_support.h \
	tests/world/world_surfaces.c
EXTRA_DIST += \
	tests/world/version-1.snapshot
