test_sources += \
	tests/physics/awkward_meshes.c \
	tests/physics/conservation.c \
	tests/physics/crossing_support.c \
	tests/physics/crossing_support.h \
	tests/physics/elasticity.c \
	tests/physics/exported_garments.c \
	tests/physics/falling.c \
	tests/physics/hanging.c \
	tests/physics/impacts.c \
	tests/physics/measures_support.c \
	tests/physics/physics_support.c \
	tests/physics/physics_support.h \
	tests/physics/resting.c \
	tests/physics/solid_mechanics.c
