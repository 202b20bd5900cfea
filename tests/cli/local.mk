test_sources += \
	tests/cli/command_line.c \
	tests/cli/command_support.c \
	tests/cli/command_support.h \
	tests/cli/devices_command.c \
	tests/cli/kernels_command.c
EXTRA_DIST += tests/cli/mock_driver.c
