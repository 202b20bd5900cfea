test_sources += \
	tests/scene/checkpoints.c \
	tests/scene/mesh_inspection.c \
	tests/scene/other_files.c \
	tests/scene/recording_support.c \
	tests/scene/recording_support.h \
	tests/scene/saved_files.c \
	tests/scene/scene_contact.c \
	tests/scene/scene_formats.c \
	tests/scene/scene_loading.c \
	tests/scene/scene_output.c \
	tests/scene/scene_playback.c \
	tests/scene/scene_refusals.c \
	tests/scene/scene_solids.c \
	tests/scene/scene_support.c \
	tests/scene/scene_support.h \
	tests/scene/story_support.c \
	tests/scene/story_support.h
