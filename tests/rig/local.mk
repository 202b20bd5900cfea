test_sources += \
	tests/rig/cooked_files.c \
	tests/rig/gltf_compression.c \
	tests/rig/gltf_exports.c \
	tests/rig/gltf_reading.c \
	tests/rig/rig_support.c \
	tests/rig/rig_support.h \
	tests/rig/rig_tools.c \
	tests/rig/scene_characters.c
