viewer_sources = \
	viewer/aim.c \
	viewer/commands.h \
	viewer/draw/camera.c \
	viewer/draw/camera.h \
	viewer/draw/canvas.c \
	viewer/draw/canvas.h \
	viewer/draw/headless.c \
	viewer/draw/headless.h \
	viewer/draw/painter.c \
	viewer/draw/painter.h \
	viewer/draw/shaders.c \
	viewer/draw/shaders.h \
	viewer/draw/textures.c \
	viewer/draw/textures.h \
	viewer/files/bare_mesh.c \
	viewer/files/disk.c \
	viewer/files/disk.h \
	viewer/files/pictures.c \
	viewer/files/pictures.h \
	viewer/files/pruning.c \
	viewer/files/pruning.h \
	viewer/files/recording.c \
	viewer/files/recording.h \
	viewer/files/source.c \
	viewer/files/source.h \
	viewer/files/text.c \
	viewer/files/text.h \
	viewer/live/change.c \
	viewer/live/change.h \
	viewer/live/change_text.c \
	viewer/live/command.h \
	viewer/live/figure.c \
	viewer/live/frame.c \
	viewer/live/frame.h \
	viewer/live/grip.c \
	viewer/live/history.c \
	viewer/live/maps.c \
	viewer/live/marks.c \
	viewer/live/player.c \
	viewer/live/player.h \
	viewer/live/primitives.c \
	viewer/live/session.c \
	viewer/live/session.h \
	viewer/live/shake.c \
	viewer/live/simulation.c \
	viewer/live/simulation.h \
	viewer/live/status.c \
	viewer/live/status.h \
	viewer/live/timeline.c \
	viewer/live/timeline.h \
	viewer/live/worker.c \
	viewer/live/worker.h \
	viewer/render.c \
	viewer/ui/app.h \
	viewer/ui/attributes.c \
	viewer/ui/bars.c \
	viewer/ui/editor.h \
	viewer/ui/editor_capsules.c \
	viewer/ui/editor_character.c \
	viewer/ui/editor_draft.c \
	viewer/ui/editor_fabrics.c \
	viewer/ui/editor_objects.c \
	viewer/ui/events.c \
	viewer/ui/events.h \
	viewer/ui/keys.c \
	viewer/ui/legend.c \
	viewer/ui/legend.h \
	viewer/ui/pick.c \
	viewer/ui/pick.h \
	viewer/ui/readouts.c \
	viewer/ui/tools.c \
	viewer/ui/ui.h \
	viewer/view.c

if VIEWER
pkglibexec_PROGRAMS = tulle-viewer
tulle_viewer_SOURCES = viewer/main.c viewer/ui/ui.cpp src/cli/options.c src/cli/outcome.c \
	src/cli/progress.c src/cli/viewer_options.c
tulle_viewer_CPPFLAGS = $(libviewer_a_CPPFLAGS)
tulle_viewer_CXXFLAGS = -Wall -Wextra -Wshadow
tulle_viewer_LDADD = libviewer.a libcore.la $(VIEWER_LIBS)

# An archive, so that the tests take only the parts that need no OpenGL.
noinst_LIBRARIES = libviewer.a
libviewer_a_SOURCES = $(viewer_sources) src/cli/overlays.c src/cli/values.c
nodist_libviewer_a_SOURCES = generated/glad/src/gl.c
libviewer_a_CPPFLAGS = $(AM_CPPFLAGS) -isystem generated/glad/include $(VIEWER_CFLAGS)

$(libviewer_a_OBJECTS): generated/glad/src/gl.c

# --reproducible takes the OpenGL registry that glad comes with, and not one from the network.
generated/glad/src/gl.c:
	$(AM_V_GEN)$(GLAD) --quiet --reproducible --api gl:core=3.3 --extensions '' \
		--out-path generated/glad c
endif
