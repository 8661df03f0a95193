# `make help` lists the targets. SANITIZE=address,undefined or SANITIZE=thread builds apart.
comma := ,
SANITIZE ?=
BUILD ?= build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wdouble-promotion -Wformat=2 -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wcast-qual -Wwrite-strings -Wundef
CORE_PACKAGES := jansson libcurl libpcre2-8 libutf8proc serd-0 zlib nettle
SERVER_PACKAGES := libmicrohttpd libuv
INCLUDES = -I. $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(CORE_PACKAGES) $(SERVER_PACKAGES)))
LANGUAGE = -std=c17 -D_GNU_SOURCE $(INCLUDES)
SANITIZE_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(if $(CI),-Werror) -pthread -fPIC -fno-semantic-interposition \
	$(CPPFLAGS) $(CFLAGS) $(SANITIZE_FLAGS) -MMD -MP
LINK = $(CC) -pthread $(CFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS)
CORE_LIBS = $(shell pkg-config --libs $(CORE_PACKAGES)) -lstemmer -lm

CORE_SOURCES := $(wildcard core/*/*.c kernels/*.c kernels/ref/*.c kernels/cpu/*.c)
CORE_OBJECTS := $(CORE_SOURCES:%.c=$(BUILD)/%.o)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $(TARGET_FLAGS) -c $< -o $@

$(BUILD)/libergo.so: $(CORE_OBJECTS)
	$(LINK) -shared $^ $(CORE_LIBS) -o $@

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
