core_sources += \
	src/io/gltf/accessor.c \
	src/io/gltf/assembly.c \
	src/io/gltf/clips.c \
	src/io/gltf/container.c \
	src/io/gltf/draco.c \
	src/io/gltf/draco_decoder.cpp \
	src/io/gltf/draco_decoder.h \
	src/io/gltf/extensions.c \
	src/io/gltf/gltf.h \
	src/io/gltf/meshes.c \
	src/io/gltf/meshopt.c \
	src/io/gltf/meshopt_attributes.c \
	src/io/gltf/nodes.c \
	src/io/gltf/primitive.c \
	src/io/gltf/reader.c \
	src/io/gltf/skins.c \
	src/io/gltf/texture_transform.c \
	src/io/gltf/values.c
