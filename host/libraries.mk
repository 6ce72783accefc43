# Lua 5.4, lua-cjson and PCRE2: the system's, or compiled from three source folders.
# Either way this gives LIBRARY_FLAGS, LIBRARY_OBJECTS, LIBS, the goal `libraries`, and the embedder.

ifeq ($(LUA_SOURCE)$(CJSON_SOURCE)$(PCRE2_SOURCE),)

# Each comes from pkg-config, unless its variables are given.
PKG_CONFIG ?= pkg-config
package = $(shell $(PKG_CONFIG) $(1) --silence-errors $(2) 2>/dev/null)
LUA_CFLAGS ?= $(call package,--cflags,lua5.4)
LUA_LIBS ?= $(call package,--libs --static,lua5.4)
CJSON_LIBS ?= $(call package,--libs --static,lua5.4-cjson)
PCRE2_CFLAGS ?= $(call package,--cflags,libpcre2-8)
PCRE2_LIBS ?= $(call package,--libs --static,libpcre2-8)

LIBRARY_FLAGS = $(LUA_CFLAGS) $(PCRE2_CFLAGS)
LIBS = $(CJSON_LIBS) $(LUA_LIBS) $(PCRE2_LIBS)

need = $(if $(strip $($(1))),,$(error $(2) is missing: install $(3), or run 'make setup', \
	or set $(1); without Debian's packages, see docs/install.md))
libraries:
	$(call need,LUA_LIBS,Lua 5.4,liblua5.4-dev and pkg-config)
	$(call need,CJSON_LIBS,lua-cjson,lua-cjson-dev)
	$(call need,PCRE2_LIBS,PCRE2,libpcre2-dev)
	@mkdir -p $(BUILD)

$(BUILD)/embed: host/embed.c | libraries
	$(CC) $(LUA_CFLAGS) -o $@ $< $(LUA_LIBS)

else

need = $(if $(wildcard $($(1))/$(2)),,$(error $(1) must name $(3)'s source folder, with $(2) in it))
$(call need,LUA_SOURCE,src/lapi.c,Lua 5.4)
$(call need,CJSON_SOURCE,lua_cjson.c,lua-cjson)
$(call need,PCRE2_SOURCE,src/pcre2.h.generic,PCRE2)

LUA_C = $(filter-out %/lua.c %/luac.c,$(wildcard $(LUA_SOURCE)/src/*.c))
CJSON_C = $(addprefix $(CJSON_SOURCE)/,lua_cjson.c strbuf.c fpconv.c)
PCRE2_C = $(filter-out %/pcre2_dftables.c %/pcre2_fuzzsupport.c %/pcre2_jit_test.c \
	%/pcre2_jit_match.c %/pcre2_jit_misc.c %/pcre2_printint.c %/pcre2_ucptables.c, \
	$(wildcard $(PCRE2_SOURCE)/src/pcre2_*.c)) # less its tools, and what other files include

# A table of strings that a usual run does not outgrow.
LUA_OPTIONS = -DLUA_USE_POSIX -DMINSTRTABSIZE=4096

# What PCRE2's configure would make, as its NON-AUTOTOOLS-BUILD describes.
CONFIGURED = $(addprefix $(BUILD)/pcre2/,config.h pcre2.h pcre2_chartables.c)
PCRE2_OPTIONS = -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DSUPPORT_UNICODE -DSUPPORT_JIT

LIBRARY_FLAGS = -I$(LUA_SOURCE)/src -I$(BUILD)/pcre2 -DPCRE2_STATIC
LIBRARY_OBJECTS = $(LUA_C:$(LUA_SOURCE)/src/%.c=$(BUILD)/lua/%.o) \
	$(CJSON_C:$(CJSON_SOURCE)/%.c=$(BUILD)/cjson/%.o) \
	$(PCRE2_C:$(PCRE2_SOURCE)/src/%.c=$(BUILD)/pcre2/%.o) $(BUILD)/pcre2/pcre2_chartables.o
LIBS = -lm
COMPILE_LIBRARY = $(CC) -w $(LIBRARY_FLAGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(LIBRARY_OBJECTS): host/libraries.mk

libraries: $(CONFIGURED)
	@mkdir -p $(BUILD)/lua $(BUILD)/cjson

$(BUILD)/lua/%.o: $(LUA_SOURCE)/src/%.c | libraries
	$(COMPILE_LIBRARY) $(LUA_OPTIONS)

$(BUILD)/cjson/%.o: $(CJSON_SOURCE)/%.c | libraries
	$(COMPILE_LIBRARY)

$(BUILD)/pcre2/%.o: $(PCRE2_SOURCE)/src/%.c | libraries
	$(COMPILE_LIBRARY) $(PCRE2_OPTIONS)

$(BUILD)/pcre2/pcre2_chartables.o: $(BUILD)/pcre2/pcre2_chartables.c | libraries
	$(COMPILE_LIBRARY) $(PCRE2_OPTIONS) -I$(PCRE2_SOURCE)/src

$(CONFIGURED): $(PCRE2_SOURCE)/src/pcre2.h.generic
	@mkdir -p $(@D)
	cp $(wildcard $(addprefix $(PCRE2_SOURCE)/src/$(@F),.generic .dist)) $@

$(BUILD)/embed: host/embed.c | libraries
	$(CC) -O1 -I$(LUA_SOURCE)/src -DLUA_USE_POSIX -o $@ $< $(LUA_C) -lm

endif
