ACLOCAL_AMFLAGS = -I build-aux/m4
AM_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)/src -I$(srcdir) -D_XOPEN_SOURCE=700 \
	$(OPENCL_CFLAGS) $(JANSSON_CFLAGS) $(XXHASH_CFLAGS) $(STB_CFLAGS) $(VTK_XML_CFLAGS) \
	$(DRACO_CFLAGS)
# Without contraction the host's arithmetic gives the same bits whatever the compiler's target.
AM_CFLAGS = -std=c11 -ffp-contract=off -fvisibility=hidden -Wall -Wextra -Wpedantic -Wshadow
AM_CXXFLAGS = -std=c++17 -fvisibility=hidden -Wall -Wextra -Wpedantic -Wshadow
if WERROR
AM_CFLAGS += -Werror
AM_CXXFLAGS += -Werror
endif

noinst_PROGRAMS =
EXTRA_DIST = LICENSE NEWS.md README.md docs scripts build-aux/embed-kernels build-aux/list-sources \
	build-aux/list-suites bench/accuracy bench/plot.py bench/peers \
	tests/cli/mock_driver.c tests/driver-leaks.txt \
	tests/blender tests/manual tests/python tests/readers tests/released tests/world/persist/version-1.snapshot \
	pyproject.toml python .gitignore .clang-format .clang-tidy .ci

# build-aux/list-sources writes this from the tree.
include sources.mk
include viewer/local.mk
include examples/local.mk
include completion/local.mk
include tests/faults/local.mk

pkginclude_HEADERS = $(public_headers)
pkgconfig_DATA = tulle.pc

# One set of objects serves both libraries, the command and the tests, which need hidden symbols.
noinst_LTLIBRARIES = libcore.la libshapes.la
AM_LIBTOOLFLAGS = --tag=disable-static
libcore_la_SOURCES = $(core_sources)
nodist_libcore_la_SOURCES = generated/kernels.c
libcore_la_LIBADD = $(OPENCL_LIBS) $(JANSSON_LIBS) $(XXHASH_LIBS) $(STB_LIBS) $(VTK_XML_LIBS) \
	$(DRACO_LIBS) -lm
libshapes_la_SOURCES = $(shape_sources)
libshapes_la_LIBADD = -lm

lib_LTLIBRARIES = libtulle.la
libtulle_la_SOURCES =
libtulle_la_LIBADD = libcore.la
libtulle_la_LIBTOOLFLAGS =
# Instances of the C++ library's templates are visible in spite of -fvisibility=hidden.
libtulle_la_LDFLAGS = -version-info 1:0:0 -no-undefined -export-symbols-regex '^tulle_'

bin_PROGRAMS = tulle
tulle_SOURCES = $(command_sources)
tulle_CPPFLAGS = $(AM_CPPFLAGS) -DVIEWER_FOLDER='"$(pkglibexecdir)"' \
	-DDATA_FOLDER='"$(pkgdatadir)"'
tulle_LDADD = libshapes.la libcore.la

EXTRA_DIST += $(kernel_sources)
CLEANFILES = generated/kernels.c generated/suites.c

generated/kernels.c: $(kernel_sources) build-aux/embed-kernels Makefile
	$(AM_V_GEN)$(MKDIR_P) generated && \
	(cd $(srcdir) && $(SHELL) build-aux/embed-kernels $(kernel_sources)) >$@.new && mv $@.new $@

nodist_man1_MANS = generated/tulle.1
CLEANFILES += $(nodist_man1_MANS)

generated/tulle.1: tulle$(EXEEXT)
	$(AM_V_GEN)./tulle$(EXEEXT) _man-page >$@.new && mv $@.new $@

# The manual and the examples keep their folders.
text_files = cd $(srcdir) && find docs -type f ! -name '.*' && \
	printf '%s\n' $(EXTRA_DIST) | grep '^examples/'
text_place = case $$file in docs/*) place="$(DESTDIR)$(docdir)/$$(echo $$file | cut -d/ -f2-)" ;; \
	*) place="$(DESTDIR)$(pkgdatadir)/$$file" ;; esac

install-data-local:
	for file in $$($(text_files)); do $(text_place); \
		$(MKDIR_P) "$${place%/*}" && $(INSTALL_DATA) $(srcdir)/$$file "$$place" || exit; done

uninstall-local:
	for file in $$($(text_files)); do $(text_place); rm -f "$$place"; done

generated/suites.c: build-aux/list-suites Makefile
	$(AM_V_GEN)$(MKDIR_P) generated && \
	$(SHELL) $(srcdir)/build-aux/list-suites $(test_sources) >$@.new && mv $@.new $@

# scripts/fuzz builds this, with clang.
EXTRA_PROGRAMS = tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c tests/io/fuzz_support.c
tests_fuzz_fuzzer_LDADD = libcore.la
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer
EXTRA_DIST += tests/fuzz/beside tests/fuzz/seeds

if HAVE_CHECK
check_PROGRAMS = tests/run
tests_run_SOURCES = tests/main.c tests/support.c tests/support.h $(test_sources)
nodist_tests_run_SOURCES = generated/suites.c
tests_run_LDFLAGS = $(fault_wraps)
tests_run_LDADD = libshapes.la libcore.la $(CHECK_LIBS)
EXTRA_tests_run_DEPENDENCIES = tulle$(EXEEXT)
tests_run_CPPFLAGS = $(AM_CPPFLAGS) $(CHECK_CFLAGS) -DBUILD_FOLDER='"$(abs_builddir)"' \
	-DSOURCE_FOLDER='"$(abs_srcdir)"'

check-local: $(check_PROGRAMS)
	for tests in $(check_PROGRAMS); do ./$$tests || exit; done
else
check-local:
	@echo 'The tests need Check: run scripts/setup --check, then configure again.' >&2; exit 1
endif

include tests/viewer/local.mk

installcheck-local:
	$(srcdir)/scripts/check-install '$(DESTDIR)$(prefix)'

# What Python's tools and an editable installation leave in the folders that go whole.
dist-hook:
	chmod -R u+w $(distdir)
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +
	rm -f $(distdir)/python/tulle/libtulle.so $(distdir)/python/tulle/_declarations.py

clean-local:
	rm -rf test-cache generated/glad
