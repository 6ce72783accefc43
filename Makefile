# luahook. docs/architecture.md lists the targets. The build needs only GNU make 3.81, as on a Mac.

PREFIX ?= /usr/local
BUILD ?= build
# Debian's, which sees the modules that `setup` installs.
PYTHON ?= /usr/bin/python3
TOOLS = $(CURDIR)/.tools
VERSION = $(shell sed -n 's/^return "\(.*\)"/\1/p' stdlib/base/version.lua)

CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
SYSTEM ?= $(shell uname -s)
ifeq ($(SYSTEM),Darwin)
HARDENING ?= -fstack-protector-strong -D_FORTIFY_SOURCE=2
LINKAGE ?= -Wl,-dead_strip
else
HARDENING ?= -fPIE -fstack-protector-strong -fstack-clash-protection -D_FORTIFY_SOURCE=2
LINKAGE ?= -static-pie -Wl,-z,relro,-z,now,-z,noexecstack,--gc-sections
endif

all: $(BUILD)/luahook

include host/libraries.mk

SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -Ihost $(WARNINGS) $(LIBRARY_FLAGS)
COMPILE = $(CC) $(SOURCE_FLAGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS)

HOST = $(filter-out host/embed.c,$(wildcard host/*.c))
OBJECTS = $(HOST:host/%.c=$(BUILD)/%.o) $(BUILD)/embedded.o $(LIBRARY_OBJECTS)
EMBED ?= $(BUILD)/embed
LUA_FILES := $(sort $(shell find stdlib scripts -name '*.lua' ! -path 'stdlib/meta/*'))
# The sources that the editors' types are cut from.
TEXTS = $(sort $(wildcard stdlib/*.lua)) stdlib/meta/globals.lua stdlib/tools/testing/library.lua

$(BUILD)/luahook: $(OBJECTS)
	$(CC) $(CFLAGS) $(LINKAGE) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/%.o: host/%.c host/host.h Makefile | libraries
	$(COMPILE) -c -o $@ $<

$(BUILD)/embedded.o: $(BUILD)/embedded.c
	$(COMPILE) -c -o $@ $<

# It is rewritten only when a file is added, removed or renamed.
$(BUILD)/lua-files: libraries
	@echo $(DEBUG) $(LUA_FILES) | cmp -s - $@ || echo $(DEBUG) $(LUA_FILES) > $@

$(BUILD)/embedded.c: $(EMBED) host/embed.lua $(BUILD)/lua-files $(LUA_FILES) $(TEXTS) | libraries
	@$< host/embed.lua $(if $(DEBUG),--debug) $(LUA_FILES) --text $(TEXTS) > $@

# Installing

STRIP ?= -s
BIN = $(DESTDIR)$(PREFIX)/bin
SHARE = $(DESTDIR)$(PREFIX)/share

install: all
	mkdir -p "$(BIN)" "$(SHARE)/man/man1" "$(SHARE)/luahook" \
		"$(SHARE)/bash-completion/completions" "$(SHARE)/zsh/site-functions"
	install $(STRIP) $(BUILD)/luahook "$(BIN)/luahook"
	install -m 644 docs/schema/luahook.schema.json "$(SHARE)/luahook/"
	install -m 644 docs/luahook.1 "$(SHARE)/man/man1/luahook.1"
	install -m 644 docs/completions/luahook.bash "$(SHARE)/bash-completion/completions/luahook"
	install -m 644 docs/completions/_luahook "$(SHARE)/zsh/site-functions/_luahook"

# Installs luahook, with sudo if that is needed, and sets it up in the folder PROJECT.
GUARDED = $(patsubst ~/%,$(HOME)/%,$(PROJECT))

guard: all
	@test -n "$(PROJECT)" || { echo "Name the project, as in: make guard PROJECT=../my-project" >&2; exit 2; }
	@mkdir -p "$(BIN)" 2>/dev/null && test -w "$(BIN)" && sudo= || sudo=sudo; \
		$$sudo $(MAKE_COMMAND) -s install PREFIX="$(PREFIX)" BUILD="$(BUILD)"
	@mkdir -p "$(GUARDED)" && cd "$(GUARDED)" && "$(abspath $(BIN))/luahook" init

uninstall:
	rm -f "$(BIN)/luahook" "$(SHARE)/man/man1/luahook.1" "$(SHARE)/luahook/luahook.schema.json" \
		"$(SHARE)/bash-completion/completions/luahook" "$(SHARE)/zsh/site-functions/_luahook"

release:
	@.ci/release $(VERSION)

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/luahook-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --exclude=__pycache__ \
		--transform 's,^,luahook-$(VERSION)/,' Makefile README.md host stdlib scripts examples docs tests \
		.ci .clang-format .clang-tidy .gitignore .luacheckrc .luarc.json .ruff.toml .stylua.toml

# The only target that installs anything: what the build, the tests and the other goals need.
setup:
	@.ci/setup $(MAKECMDGOALS)

ifneq ($(filter setup,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

demo: all
	@examples/demo/run $(BUILD)/luahook

clean:
	rm -rf $(BUILD)

# Checking

export BUILD
export PYTHONDONTWRITEBYTECODE = 1
SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
OUR_SIGNALS = handle_segv=0:handle_sigbus=0:handle_sigfpe=0
EVERY_BLOCK = -DARENA_SIZE=0

test: all $(BUILD)/luahook-faulty
	@$(PYTHON) tests/run.py $(SUITES)

test-sanitized:
	@ASAN_OPTIONS=detect_leaks=0:exitcode=99:$(OUR_SIGNALS) $(MAKE) --no-print-directory test \
		BUILD=$(BUILD)/sanitized CFLAGS="$(SANITIZE)" CPPFLAGS=$(EVERY_BLOCK) HARDENING= LINKAGE=

test-faults: all $(BUILD)/luahook-faulty
	@THOROUGH=1 $(PYTHON) tests/run.py test_faults test_closed test_mcp test_one_run.Sweeps test_every_client \
		test_undo_property test_undo_command.Faults

test-extra: all
	@$(PYTHON) tests/run.py --extra

test-client: all
	@$(PYTHON) tests/run.py --client

# The suite's core: what another processor could change, less what emulation is too slow for.
CORE = test_failures.BadInput test_failures.Limits test_files test_programs test_scripts.Finding \
	test_verbs.Decisions test_verbs.Rewrites test_self_test.SelfTest.test_it_passes_here \
	tests/modules/modules_test.lua tests/shell/shell_test.lua tests/scripts/guard_secrets_test.lua

test-release: release $(BUILD)/qemu/luahook
	@$(PYTHON) tests/run.py --release
	@LUAHOOK=$(BUILD)/qemu/luahook $(PYTHON) tests/run.py $(CORE)

$(BUILD)/qemu/luahook:
	@mkdir -p $(@D)
	printf '#!/bin/sh\nexec /usr/bin/qemu-aarch64-static "%s" "$$@"\n' \
		"$(abspath $(BUILD))/targets/linux-aarch64/luahook" > $@ && chmod +x $@

# luahook, with a malloc that fails when it is told to.
$(BUILD)/luahook-faulty: tests/failing-malloc.c host/memory.c $(filter-out %/memory.o,$(OBJECTS))
	$(COMPILE) $(EVERY_BLOCK) $(LINKAGE) -Wl,--wrap=malloc,--wrap=realloc -o $@ $^ $(LIBS)

bench: $(BUILD)/floor $(BUILD)/measure
	@.ci/release $(VERSION) linux-$(shell uname -m)
	@LUAHOOK=$(BUILD)/targets/linux-$(shell uname -m)/luahook $(PYTHON) tests/bench/run.py $(SECTIONS)

$(BUILD)/floor: tests/bench/floor.c | libraries
	$(CC) -O2 -o $@ $<

$(BUILD)/measure: tests/bench/measure.c | libraries
	$(CC) -O2 -D_GNU_SOURCE -static -o $@ $<

FUZZ_TARGETS = fuzz-event fuzz-shell fuzz-terminal fuzz-toml
FUZZ ?= -max_total_time=600
MUTANTS ?= 100000

fuzz: $(FUZZ_TARGETS) fuzz-real-shells

fuzz-real-shells: all
	@MUTANTS=$(MUTANTS) $(PYTHON) tests/run.py test_hidden_commands

$(FUZZ_TARGETS): fuzz-%: $(BUILD)/fuzzer
	@mkdir -p $(BUILD)/corpus/$*
	FUZZ_TARGET=$* $< $(FUZZ) -verbosity=0 -print_final_stats=1 -timeout=10 -max_len=6000 \
		-artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* tests/fuzz/$* $(if $(filter event,$*),tests/events)

$(BUILD)/fuzzer: tests/fuzz/fuzzer.c $(filter-out host/main.c,$(HOST)) $(BUILD)/embedded.c
	clang $(SOURCE_FLAGS) $(SANITIZE) -fsanitize=fuzzer $(EVERY_BLOCK) -DLONG_STRING=8 -o $@ $^ $(LIBS)

C_FILES = $(wildcard host/*.c tests/*.c tests/*/*.c)
LUA_FOLDERS = host stdlib scripts examples tests

lint: export PATH := $(TOOLS)/npm/node_modules/.bin:$(TOOLS)/conda/bin:$(PATH)
lint: | libraries
	clang-format --dry-run --Werror $(C_FILES) host/host.h
	$(COMPILE) -Werror -fsyntax-only $(C_FILES)
	clang-tidy --quiet $(C_FILES) -- $(SOURCE_FLAGS) 2>$(BUILD)/clang-tidy.log
	luacheck --quiet $(LUA_FOLDERS)
	stylua --check --allow-hidden $(LUA_FOLDERS)
	lua-language-server --check=. --checklevel=Warning --logpath=$(BUILD)/luals
	ruff check --quiet --no-cache . && ruff format --quiet --no-cache --check .
	shellcheck .ci/* host/npm/*.sh docs/completions/luahook.bash examples/demo/run examples/*/*.sh tests/bench/*.sh

.PHONY: all libraries install guard uninstall release dist setup demo clean
.PHONY: test test-sanitized test-faults test-extra test-client test-release bench lint
.PHONY: fuzz $(FUZZ_TARGETS) fuzz-real-shells
.DELETE_ON_ERROR:
