noinst_PROGRAMS += examples/make-shapes
examples_make_shapes_SOURCES = examples/make_shapes.c
examples_make_shapes_LDADD = libshapes.la

noinst_PROGRAMS += examples/surgery/surgery
examples_surgery_surgery_SOURCES = examples/surgery/surgery.c examples/surgery/record.c \
	examples/surgery/record.h
examples_surgery_surgery_LDADD = libcore.la -lm

examplesdir = $(pkgdatadir)/examples
other_meshes = examples/dress.obj examples/figure.obj examples/sheet.obj examples/swatch.obj \
	examples/organ.obj examples/runner.bin examples/mannequin.gltf examples/mannequin.bin
nodist_examples_DATA = examples/runner.gltf $(other_meshes)
MOSTLYCLEANFILES = $(nodist_examples_DATA)

# One run writes them all, and this one last.
examples/runner.gltf: examples/make-shapes$(EXEEXT)
	$(AM_V_GEN)examples/make-shapes$(EXEEXT) examples
$(other_meshes): examples/runner.gltf
	@test -f $@ || examples/make-shapes$(EXEEXT) examples

EXTRA_DIST += \
	examples/constraints/hooks.json \
	examples/constraints/waking.json \
	examples/curves/curves.json \
	examples/curves/rope.obj \
	examples/curves/sail.obj \
	examples/dress.json \
	examples/fabrics.json \
	examples/forces/cushion.json \
	examples/forces/dabs.png \
	examples/forces/field.json \
	examples/forces/paint.json \
	examples/forces/pressure.json \
	examples/forces/square.json \
	examples/forces/wind.json \
	examples/hang.c \
	examples/jacket.pattern.json \
	examples/jelly.json \
	examples/jelly.obj \
	examples/pile.json \
	examples/plugins/bowl.c \
	examples/plugins/bowl.cl \
	examples/plugins/floor.c \
	examples/plugins/floor.cl \
	examples/plugins/plugins.json \
	examples/runner.json \
	examples/shirt.json \
	examples/shirt.pattern.json \
	examples/sundress.json \
	examples/sundress.pattern.json \
	examples/surgery/organ.json \
	examples/surgery/record.c \
	examples/surgery/record.h \
	examples/surgery/surgery.c \
	examples/trousers.pattern.json
