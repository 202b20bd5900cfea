AC_PREREQ([2.69])
AC_INIT([tulle], [1.0.0])
AC_CONFIG_SRCDIR([include/tulle/tulle.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AM_INIT_AUTOMAKE([1.14 foreign no-define subdir-objects nostdinc tar-ustar -Wall])
AM_SILENT_RULES([yes])
dnl Makefile.am includes the lists that this writes.
m4_syscmd([build-aux/list-sources])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

m4_define([TULLE_NEED],
  [PKG_CHECK_MODULES([$1], [$2], [],
    [AC_MSG_ERROR([$2 was not found by pkg-config; scripts/setup installs it])])])
TULLE_NEED([OPENCL], [OpenCL])
TULLE_NEED([JANSSON], [jansson])
TULLE_NEED([XXHASH], [libxxhash])
TULLE_NEED([STB], [stb])
TULLE_NEED([VTK_XML], [expat zlib liblz4 liblzma])
AC_DEFINE([WITH_VTK_XML], [1], [Only the build of scripts/gpu_report.py goes without.])
TULLE_NEED([DRACO], [draco])
AC_DEFINE([WITH_DRACO], [1], [Only the build of scripts/gpu_report.py goes without.])
dnl The C compiler links the programs, and Draco, meshoptimizer and Dime are C++.
LIBS="-lstdc++ $LIBS"
dnl meshoptimizer has no pkg-config file.
AC_CHECK_HEADER([meshoptimizer.h], [],
  [AC_MSG_ERROR([meshoptimizer.h was not found; scripts/setup installs it])])
AC_SEARCH_LIBS([meshopt_decodeIndexSequence], [meshoptimizer], [],
  [AC_MSG_ERROR([meshoptimizer was not found; scripts/setup installs it])], [-lm])
AC_DEFINE([WITH_MESHOPT], [1], [Only the build of scripts/gpu_report.py goes without.])
dnl Dime's pkg-config file holds the flags that it was built with, which would override ours.
AC_LANG_PUSH([C++])
AC_CHECK_HEADER([dime/Input.h], [],
  [AC_MSG_ERROR([dime/Input.h was not found; scripts/setup installs it])])
AC_LANG_POP([C++])
LIBS="-ldime $LIBS"
AC_DEFINE([WITH_DIME], [1], [Only the build of scripts/gpu_report.py goes without.])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([dlopen], [dl])
PKG_CHECK_MODULES([CHECK], [check >= 0.13], [have_check=yes],
  [have_check=no
   AC_MSG_NOTICE([Check was not found, so "make check" is unavailable])])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_ARG_ENABLE([viewer],
  [AS_HELP_STRING([--disable-viewer], [build without "tulle view" and "tulle render"])])
AS_IF([test "$enable_viewer" != no],
  [PKG_CHECK_MODULES([VIEWER], [glfw3 >= 3.3 imgui egl cglm], [],
     [AC_MSG_ERROR([the viewer needs glfw3, imgui, egl and cglm; run scripts/setup, or pass --disable-viewer])])
   AC_CHECK_PROGS([GLAD], [glad])
   AS_IF([test -z "$GLAD"],
     [AC_MSG_ERROR([the viewer needs glad 2; run scripts/setup, or pass --disable-viewer])])])
AM_CONDITIONAL([VIEWER], [test "$enable_viewer" != no])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])

AC_CONFIG_FILES([Makefile tulle.pc])
AC_OUTPUT
