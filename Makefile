# `make help` lists the targets. SANITIZE=address,undefined or SANITIZE=thread builds apart.
comma := ,
SANITIZE ?=
BUILD ?= build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
CFLAGS ?= -O2 -g
JOBS ?= $(shell nproc)
VENV := .venv
API_TESTS := tests/api

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wdouble-promotion -Wformat=2 -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wcast-qual -Wwrite-strings -Wundef
CORE_PACKAGES := jansson libcurl libpcre2-8 libutf8proc serd-0 zlib nettle icu-i18n libzip expat sqlite3 libpq
SERVER_PACKAGES := libmicrohttpd libuv yaml-0.1

# Whatever calls pkg-config is expanded only in a recipe, after the packages are installed.
INCLUDES = -I. $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(CORE_PACKAGES) $(SERVER_PACKAGES)))
PAGE_FILES := $(wildcard $(addprefix server/page/*.,html css js svg))
CHART_JS ?= /usr/share/javascript/chart.js/chart.min.js
LANGUAGE = -std=c17 -D_GNU_SOURCE $(INCLUDES)
page_flags = $(if $(filter server/http/assets.c,$(1)),-DERGO_CHART_JS='"$(CHART_JS)"' \
	-DERGO_PAGE_FILES='"$(subst $() ,$(comma),$(notdir $(PAGE_FILES)))"')
SANITIZE_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(if $(CI),-Werror) -pthread -fPIC -fno-semantic-interposition \
	$(CPPFLAGS) $(CFLAGS) $(SANITIZE_FLAGS) -MMD -MP
LINK = $(CC) -pthread $(CFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS)
CORE_LIBS = $(shell pkg-config --libs $(CORE_PACKAGES)) -lcsv -lstemmer -lm
SERVER_LIBS = $(shell pkg-config --libs $(SERVER_PACKAGES))
SUBMAKE_FLAGS = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
BIND_OBJECTS := $(call objects,$(wildcard core/bind/*.c))
CORE_OBJECTS := $(filter-out $(BIND_OBJECTS), \
	$(call objects,$(wildcard core/*/*.c kernels/*.c kernels/ref/*.c kernels/cpu/*.c)))
SERVER_OBJECTS := $(call objects,$(wildcard server/*.c server/*/*.c))
UNIT_SUPPORT := $(call objects,$(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/*.c)))
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
C_FILES = $(sort $(shell find bench core kernels server tests -name '*.[ch]'))
# scripts/cuda.mk checks the files that need the CUDA headers.
TIDY_TARGETS := $(addprefix tidy/,$(filter-out kernels/cuda/% tests/cuda/%,$(filter %.c,$(C_FILES))))
FULL_CHECKS := check-models check-sanitized check-cuda check-deploy check-threads check-proofs
PACKAGE_GROUPS := $(addsuffix -packages,build test lint deb bootstrap fuzz bench arm page database)
PYTEST = ERGO_BUILD=$(abspath $(BUILD)) ERGO_LIBRARY=$(abspath $(BUILD))/libergo.so \
	ERGO_SANITIZE=$(SANITIZE) $(VENV)/bin/pytest

.PHONY: all run test test-full lint format record-answers policy picture clean help check check-unit check-api check-style tidy \
	check-folders $(FULL_CHECKS) $(PACKAGE_GROUPS) test-tools train-tools $(TIDY_TARGETS)
.DELETE_ON_ERROR:

all: $(BUILD)/ergo $(BUILD)/libergo.so ## Build build/ergo and build/libergo.so; install nothing

run: build-packages ## Set up, build, download the encoders and serve; ARGS go to `ergo serve`
	@$(MAKE) $(SUBMAKE_FLAGS) all
	@exec $(BUILD)/ergo serve $(ARGS)

test: test-tools ## Set up, then run the unit and API tests
	@$(MAKE) $(SUBMAKE_FLAGS) check

test-full: page-packages database-packages train-tools deploy-tools contract-tools ## Those tests under sanitizers, then the ones that need more
	@$(MAKE) $(SUBMAKE_FLAGS) all
	@$(MAKE) $(SUBMAKE_FLAGS) --output-sync --keep-going $(FULL_CHECKS)

lint: lint-packages train-tools deploy-tools ## Run every linter on all code
	@$(MAKE) $(SUBMAKE_FLAGS) --output-sync --keep-going check-style check-folders tidy

format: lint-packages test-tools ## Format all code
	clang-format -i $(C_FILES)
	$(VENV)/bin/ruff format .

record-answers: test-tools all ## Record the shipped policy's answers for the tests; DATA=FOLDER adds Spider's
	ERGO_BUILD=$(abspath $(BUILD)) $(VENV)/bin/python tests/recording.py $(DATA)

# Six layers learn the task faster, and twelve then take over what they have learnt.
POLICY := $(VENV)/bin/ergo-train policy --data $(DATA)/graphs --tables $(DATA)/tables --precision int8 --batch 32
policy: train-tools all ## Train the shipped policy from scratch into runs/policy; DATA=FOLDER
	$(POLICY) --steps 5400 --encoder sentence-transformers/all-MiniLM-L6-v2 --out runs/policy-small
	$(POLICY) --steps 4200 --encoder sentence-transformers/all-MiniLM-L12-v2 --out runs/policy-deep \
		--start-from runs/policy-small --seed 2 --rate 6e-4 --head-rate 1e-3
	$(POLICY) --steps 6100 --out runs/policy --start-from runs/policy-deep --seed 3 --rate 5e-4 \
		--head-rate 8e-4

picture: page-packages train-tools all ## Make the README's picture of the page
	ERGO_BUILD=$(abspath $(BUILD)) $(VENV)/bin/python tests/picture.py

clean: ## Remove the build folder
	rm -rf $(BUILD)

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-16s %s\n", $$1, $$2 }' $(filter-out %.d,$(MAKEFILE_LIST))

# Set-up. Each step does nothing when it has been done.

$(PACKAGE_GROUPS):
	@scripts/install-packages $(@:-packages=)

test-tools: test-packages
	@scripts/python-env $(VENV) test

train-tools: test-tools
	@scripts/python-env $(VENV) train

# Checks, with no set-up.

check: check-unit check-api

check-unit: $(UNIT_TESTS)
	@failed=; for test in $^; do $$test || failed="$$failed $$test"; done; \
		[ -z "$$failed" ] || { echo "Failed:$$failed" >&2; exit 1; }

# Under `check`, the API tests come second, so that the two reports do not mix.
check-api: $(BUILD)/ergo | $(if $(filter check,$(MAKECMDGOALS)),check-unit)
	$(PYTEST) $(API_TESTS)

check-style:
	clang-format --dry-run --Werror $(C_FILES)
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy --config-file train/pyproject.toml train/ergo_train
	shellcheck $(shell grep -l '^#!/bin/sh' -r .ci docker scripts)
	PATH=.tools/bin:$$PATH biome lint --error-on-warnings server/page

check-folders:
	scripts/check-folders

# The parts of test-full, which run side by side.
CUDA_TESTS := $(wildcard tests/full/test_cuda_*.py)
DEPLOY_TESTS := $(addprefix tests/full/,test_install.py test_deploy_files.py test_replicas.py)
PROOF_TESTS := $(addprefix tests/full/,test_contract.py test_proofs.py)
THREAD_TESTS := $(addprefix tests/api/,test_load.py test_reload.py test_complex_question.py)

check-models:
	OMP_NUM_THREADS=1 $(PYTEST) \
		$(filter-out $(CUDA_TESTS) $(DEPLOY_TESTS) $(PROOF_TESTS),$(wildcard tests/full/test_*.py))

check-sanitized:
	@$(MAKE) --no-print-directory SANITIZE=address,undefined BUILD=$(BUILD)/address-undefined check

check-cuda: check-sanitized
	MAKEFLAGS= $(PYTEST) $(CUDA_TESTS)

check-deploy:
	MAKEFLAGS= $(PYTEST) $(DEPLOY_TESTS)

check-threads:
	@$(MAKE) --no-print-directory SANITIZE=thread BUILD=$(BUILD)/thread CFLAGS='-O1 -g' \
		API_TESTS='$(THREAD_TESTS)' check-api

check-proofs:
	$(PYTEST) $(PROOF_TESTS)

tidy: $(TIDY_TARGETS)

$(TIDY_TARGETS): tidy/%:
	@echo clang-tidy $*
	@clang-tidy --quiet $* -- $(LANGUAGE) $(call isa_flags,$*) $(call page_flags,$*) -fno-caret-diagnostics

# Building. An instruction set is turned on for its own files alone, and chosen at run time.

X86_64 := $(filter x86_64,$(shell uname -m))
isa_flags = $(if $(X86_64),$(if $(filter kernels/cpu/%_avx2.c,$(1)),-mavx2 -mfma) \
	$(if $(filter kernels/cpu/%_avx512.c,$(1)),-mavx512f -mavx512bw))

$(BUILD)/kernels/%.o $(BUILD)/core/policy/%.o $(BUILD)/core/plan/vector.o: TARGET_FLAGS := -O3

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	@echo CC $<
	@$(COMPILE) $(TARGET_FLAGS) $(call isa_flags,$<) $(call page_flags,$<) -c $< -o $@

$(BUILD)/server/http/assets.o: api/openapi.yaml server/page $(PAGE_FILES) $(CHART_JS)

$(BUILD)/libergo.so: $(CORE_OBJECTS) $(BIND_OBJECTS)
	@echo LINK $@
	@$(LINK) -shared $^ $(CORE_LIBS) -o $@

$(BUILD)/ergo: $(SERVER_OBJECTS) $(CORE_OBJECTS)
	@echo LINK $@
	@$(LINK) $^ $(SERVER_LIBS) $(CORE_LIBS) -o $@

$(BUILD)/tests/unit/test_scheduler: $(call objects,server/service/scheduler.c server/service/metrics.c)
$(BUILD)/tests/unit/test_file_cache: $(call objects,server/service/file_cache.c)
$(BUILD)/tests/unit/test_pool: $(call objects,server/service/pool.c)
$(BUILD)/tests/unit/test_score: $(call objects,server/cli/score.c server/cli/cells.c \
	server/cli/table_match.c server/api/json.c)

$(UNIT_TESTS): %: %.o $(UNIT_SUPPORT) $(CORE_OBJECTS)
	@echo LINK $@
	@$(LINK) $^ $(CORE_LIBS) -lcmocka -o $@

include $(wildcard scripts/*.mk)

-include $(patsubst %.o,%.d,$(CORE_OBJECTS) $(BIND_OBJECTS) $(SERVER_OBJECTS) $(UNIT_SUPPORT) $(UNIT_TESTS:=.o))
