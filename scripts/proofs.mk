# The proofs that the server can be left running. docs/operations.md describes them.

FUZZ ?= $(notdir $(wildcard tests/fuzz/seeds/*))
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_OBJECTS := $(call objects,$(filter-out %/libfuzzer.c,$(wildcard tests/fuzz/*.c)) server/log.c \
	$(wildcard server/api/*.c server/service/*.c))
FAILING_MALLOC := $(BUILD)/tests/proofs/failing_malloc.so
PROOF = ERGO_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests:tests/api $(VENV)/bin/python

.PHONY: contract-tools fuzz test-load test-limits test-contract test-allocations check-allocations

fuzz: fuzz-packages ## Run libFuzzer; DURATION=600 seconds for each of FUZZ="requests bpe ..."
	@$(MAKE) $(SUBMAKE_FLAGS) CC=clang CFLAGS='-O1 -g' SANITIZE=fuzzer-no-link,address,undefined \
		CPPFLAGS=-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION BUILD=$(FUZZ_BUILD) $(FUZZ_BUILD)/fuzzer
	@scripts/fuzz $(FUZZ_BUILD)/fuzzer $(or $(DURATION),600) $(FUZZ)

test-load: test-tools ## Offer ten times the capacity, with rude clients, for DURATION=1200 seconds
	@$(MAKE) $(SUBMAKE_FLAGS) $(BUILD)/ergo
	@$(PROOF) tests/proofs/overload.py $(or $(DURATION),1200)

test-limits: test-tools ## Time the refusal of input past each limit, under a memory cap
	@$(MAKE) $(SUBMAKE_FLAGS) $(BUILD)/ergo
	@$(PROOF) tests/proofs/limits.py

test-contract: contract-tools ## Run schemathesis with EXAMPLES=1000 for each route, and a generated client
	@$(MAKE) $(SUBMAKE_FLAGS) $(BUILD)/ergo
	@ERGO_EXAMPLES=$(or $(EXAMPLES),1000) $(PYTEST) -q -s tests/full/test_contract.py

test-allocations: test-tools ## Fail every allocation of each kind of request, under AddressSanitizer
	@$(MAKE) $(SUBMAKE_FLAGS) SANITIZE=address,undefined BUILD=$(BUILD)/address-undefined \
		check-allocations

check-allocations: $(BUILD)/ergo $(FAILING_MALLOC)
	@ERGO_ALLOCATIONS=0 $(PYTEST) -q -s tests/api/test_allocations.py

check-api: $(FAILING_MALLOC)

contract-tools: test-tools
	@scripts/python-env $(VENV)/contract contract

$(FAILING_MALLOC): SANITIZE_FLAGS :=
$(FAILING_MALLOC): tests/proofs/failing_malloc.c
	@mkdir -p $(@D)
	@echo CC $<
	@$(COMPILE) -fno-builtin -shared $< -o $@

$(BUILD)/tests/unit/test_fuzz: $(FUZZ_OBJECTS)

# The arithmetic takes the same paths for any input, so counting its edges would only slow it.
ifneq ($(findstring fuzzer,$(SANITIZE)),)
$(BUILD)/kernels/%.o: SANITIZE_FLAGS += -fno-sanitize=fuzzer-no-link
endif

$(BUILD)/fuzzer: $(call objects,tests/fuzz/libfuzzer.c) $(FUZZ_OBJECTS) $(CORE_OBJECTS)
	@echo LINK $@
	@$(LINK) -fsanitize=fuzzer $^ $(CORE_LIBS) -o $@

-include $(wildcard $(BUILD)/tests/fuzz/*.d)
