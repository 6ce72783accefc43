# luahook. README.md lists the targets.

PREFIX ?= /usr/local
BUILD ?= build
PKG_CONFIG ?= pkg-config
PYTHON ?= python3

# Each library comes from pkg-config, unless its variables are given.
package = $(shell $(PKG_CONFIG) $(1) --silence-errors $(2) 2>/dev/null)
LUA_CFLAGS ?= $(call package,--cflags,lua5.4)
LUA_LIBS ?= $(call package,--libs --static,lua5.4)
CJSON_CFLAGS ?= $(call package,--cflags,lua5.4-cjson)
CJSON_LIBS ?= $(call package,--libs --static,lua5.4-cjson)
PCRE2_CFLAGS ?= $(call package,--cflags,libpcre2-8)
PCRE2_LIBS ?= $(call package,--libs --static,libpcre2-8)

CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
HARDENING ?= -fPIE -fstack-protector-strong -fstack-clash-protection -D_FORTIFY_SOURCE=2
LINKAGE ?= -static-pie -Wl,-z,relro,-z,now,-z,noexecstack,-z,pack-relative-relocs,--gc-sections
SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -Ihost $(WARNINGS) $(LUA_CFLAGS) $(CJSON_CFLAGS) $(PCRE2_CFLAGS)
COMPILE = $(CC) $(SOURCE_FLAGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS)
LIBS = $(CJSON_LIBS) $(LUA_LIBS) $(PCRE2_LIBS)

HOST = $(filter-out host/embed.c,$(wildcard host/*.c))
OBJECTS = $(HOST:host/%.c=$(BUILD)/%.o) $(BUILD)/embedded.o
PUBLIC = $(sort $(wildcard stdlib/*.lua))
MODULES = $(sort $(wildcard stdlib/runtime/*.lua)) $(PUBLIC) \
	$(sort $(wildcard stdlib/shell/*.lua stdlib/tools/*.lua))
SCRIPTS = $(sort $(wildcard scripts/*.lua scripts/lib/*.lua scripts/lib/*/*.lua))
TEXTS = $(PUBLIC) $(wildcard stdlib/meta/globals.lua stdlib/tools/testing.lua)

all: $(BUILD)/luahook

$(BUILD)/luahook: $(OBJECTS)
	$(CC) $(CFLAGS) $(LINKAGE) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/%.o: host/%.c host/host.h Makefile | libraries
	$(COMPILE) -c -o $@ $<

$(BUILD)/embedded.o: $(BUILD)/embedded.c
	$(COMPILE) -c -o $@ $<

$(BUILD)/embedded.c: $(BUILD)/embed $(MODULES) $(SCRIPTS) $(TEXTS)
	@echo "$< ... > $@"
	@$< -m $(MODULES) -s $(SCRIPTS) -t $(TEXTS) > $@

$(BUILD)/embed: host/embed.c host/host.h | libraries
	$(CC) $(SOURCE_FLAGS) -o $@ $< $(LUA_LIBS)

need = $(if $(strip $($(1))),,$(error $(2) is missing: install $(3), or run 'make setup', or set $(1)))
libraries:
	$(call need,LUA_LIBS,Lua 5.4,liblua5.4-dev and pkg-config)
	$(call need,CJSON_LIBS,lua-cjson,lua-cjson-dev)
	$(call need,PCRE2_LIBS,PCRE2,libpcre2-dev)
	@mkdir -p $(BUILD)

clean:
	rm -rf $(BUILD)

.PHONY: all libraries clean
.DELETE_ON_ERROR:
