test_sources += \
	tests/character/cache_timing.c \
	tests/character/capsule_contact.c \
	tests/character/character_frames.c \
	tests/character/character_support.c \
	tests/character/character_support.h \
	tests/character/guidance.c \
	tests/character/skinning.c
