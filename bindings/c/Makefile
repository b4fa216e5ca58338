# Builds, installs and tests the C library on Linux. README.md has the commands.

PREFIX ?= /usr/local
PROFILE ?= release
CARGO_TARGET_DIR ?= $(abspath ../../target/bindings)
export CARGO_TARGET_DIR

built := $(CARGO_TARGET_DIR)/$(PROFILE:dev=debug)
trial := $(built)/c-trial
version := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../Cargo.toml)
pkg_config := PKG_CONFIG_PATH="$(trial)/lib/pkgconfig" pkg-config
strict := -std=c99 -g -Wall -Wextra -Wconversion -pedantic -Werror \
	-fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: libraries install header test

libraries:
	cargo build --locked --profile $(PROFILE)

# It builds nothing, so that it can run as root.
install:
	install -Dm644 include/mpcith.h "$(DESTDIR)$(PREFIX)/include/mpcith.h"
	install -Dm644 "$(built)/libmpcith.a" "$(DESTDIR)$(PREFIX)/lib/libmpcith.a"
	install -Dm755 "$(built)/libmpcith.so" "$(DESTDIR)$(PREFIX)/lib/libmpcith.so.0"
	ln -sf libmpcith.so.0 "$(DESTDIR)$(PREFIX)/lib/libmpcith.so"
	install -d "$(DESTDIR)$(PREFIX)/lib/pkgconfig"
	sed 's|@PREFIX@|$(PREFIX)|; s|@VERSION@|$(version)|' mpcith.pc.in \
		>"$(DESTDIR)$(PREFIX)/lib/pkgconfig/mpcith.pc"

header:
	cbindgen --quiet --config cbindgen.toml --output include/mpcith.h src/lib.rs

# The tests use an installed copy: first the shared library, and then the static one alone.
test: libraries
	cargo test --locked --profile $(PROFILE) --lib
	$(MAKE) install PREFIX="$(trial)" DESTDIR=
	$(CC) $(strict) tests/test.c $$($(pkg_config) --cflags --libs mpcith) -o "$(trial)/shared"
	LD_LIBRARY_PATH="$(trial)/lib" "$(trial)/shared"
	rm "$(trial)"/lib/libmpcith.so*
	$(CC) $(strict) tests/test.c $$($(pkg_config) --static --cflags --libs mpcith) -o "$(trial)/static"
	"$(trial)/static"
	sed -n '/^```c$$/,/^```$$/{/^```/!p}' README.md | \
		$(CC) $(strict) -x c - $$($(pkg_config) --static --cflags --libs mpcith) -o "$(trial)/readme"
	"$(trial)/readme"
