# The CPU back end's benchmarks, and its check for Arm. docs/speed.md describes them.

BENCH ?= choice products serving
ARM_SOURCES := tests/arm/check.c core/nn/kernels.c core/base/error.c \
	$(wildcard kernels/*.c kernels/ref/*.c kernels/cpu/*.c)

.PHONY: bench test-arm

bench: bench-packages train-tools ## Time ergo and its peers; DATA=folder takes questions from there
	@scripts/python-env $(VENV) bench
	@$(MAKE) $(SUBMAKE_FLAGS) all $(BUILD)/bench/probes.so
	@for name in $(BENCH); do \
		ERGO_BUILD=$(abspath $(BUILD)) ERGO_LIBRARY=$(abspath $(BUILD))/libergo.so PYTHONPATH=tests \
		$(VENV)/bin/python bench/$$name.py $(if $(DATA),--data $(DATA)) $(ARGS) || exit; echo; done

$(BUILD)/bench/probes.so: bench/probes.c core/nn/backend.h kernels/ops.h
	@mkdir -p $(@D)
	@echo CC $<
	@$(COMPILE) -O3 -march=native -ffp-contract=fast -shared $< -o $@

test-arm: arm-packages ## Build the kernels for 64-bit Arm, and hold them to the reference in QEMU
	@mkdir -p $(BUILD)/arm
	aarch64-linux-gnu-gcc -std=c17 -D_GNU_SOURCE -I. $(WARNINGS) -Werror -O3 -pthread -static \
		$(ARM_SOURCES) -lm -o $(BUILD)/arm/check
	qemu-aarch64 $(BUILD)/arm/check
	aarch64-linux-gnu-objdump --disassemble=tile $(BUILD)/arm/check | grep -c 'fmla.*\.4s'
