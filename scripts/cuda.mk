# The CUDA back end, its proofs without a GPU, and the check on one. docs/gpu.md describes them.

CUDA_HOME ?= $(or $(patsubst %/bin/nvcc,%,$(realpath $(shell command -v nvcc))),/usr/local/cuda)
NVCC := $(CUDA_HOME)/bin/nvcc
CUDA_ARCHS ?= 75 80 90
NVCCFLAGS ?= -O3 -lineinfo

# A library that the toolkit and the system lack is taken from PyTorch's packages.
installed_header = $(wildcard $(addsuffix /$(1),$(CUDA_HOME)/include /usr/include /usr/include/* /usr/local/include))
python_package = $(if $(wildcard $(NVCC)),$(if $(call installed_header,$(1)),, \
	$(shell python3 -c 'import nvidia.$(2) as m; print(m.__path__[0])' 2>/dev/null)))
CUDNN_HOME := $(strip $(or $(CUDNN_HOME),$(call python_package,cudnn.h,cudnn)))
CUBLAS_HOME := $(strip $(or $(CUBLAS_HOME),$(call python_package,cublasLt.h,cu13)))
CUDA_MISSING := $(strip $(if $(wildcard $(NVCC)), \
	$(if $(CUDNN_HOME)$(call installed_header,cudnn.h),,cuDNN is missing; install it or set CUDNN_HOME), \
	the CUDA toolkit is missing; put nvcc on PATH or set CUDA_HOME))

CUDA_INCLUDES := $(if $(CUDNN_HOME),-isystem $(CUDNN_HOME)/include) -isystem $(CUDA_HOME)/include \
	$(if $(CUBLAS_HOME),-isystem $(CUBLAS_HOME)/include)
CUDA_FOLDERS := $(addsuffix /lib,$(CUDNN_HOME) $(CUBLAS_HOME)) $(CUDA_HOME)/lib64
CUDA_PATHS := $(foreach folder,$(CUDA_FOLDERS),-L$(folder) -Wl,-rpath,$(folder))
CUDA_HOST_SOURCES := $(wildcard kernels/cuda/*.c) kernels/values.c
CUDA_HEADERS := $(wildcard kernels/cuda/*.h kernels/cuda/*.cuh) kernels/ops.h
CUDA_TIDY_TARGETS := $(addprefix tidy-cuda/,$(wildcard kernels/cuda/*.c tests/cuda/*.c tests/cuda/*/*.c))
CUDA_CXX_FILES := $(wildcard kernels/cuda/*.cu kernels/cuda/*.cuh tests/cuda/*/*.cpp)
cuda_objects = $(patsubst %.c,$(BUILD)/cuda/%.o,$(1))

.PHONY: cuda cuda-toolkit cuda-proofs cuda-mutations cuda-format gpu-kit gpu-check \
	gpu-rehearsal $(CUDA_TIDY_TARGETS)

cuda: $(BUILD)/libergo_cuda.so ## Build build/libergo_cuda.so; it needs the CUDA toolkit and cuDNN

cuda-toolkit:
	$(if $(CUDA_MISSING),$(error Cannot build the CUDA back end: $(CUDA_MISSING)))

# These use none of the project's other libraries, so that they build on a bare GPU machine.
$(BUILD)/cuda/%.o: INCLUDES = -I. $(CUDA_INCLUDES)
$(BUILD)/cuda/%.o: %.c | cuda-toolkit
	@mkdir -p $(@D)
	@echo CC $<
	@$(COMPILE) -fvisibility=hidden -c $< -o $@

# Machine code for 80 also runs on 86 and 89, and the last one's PTX on anything later.
$(BUILD)/cuda/kernels.o: kernels/cuda/kernels.cu $(CUDA_HEADERS) | cuda-toolkit
	@mkdir -p $(@D)
	@echo NVCC $<
	@$(NVCC) -std=c++17 -I. $(NVCCFLAGS) --threads $(JOBS) \
		$(if $(CI),-Werror all-warnings -Xcompiler -Werror) \
		-Xcompiler -fPIC,-fvisibility=hidden,-Wall,-Wextra \
		$(foreach arch,$(CUDA_ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
		-gencode arch=compute_$(lastword $(CUDA_ARCHS)),code=compute_$(lastword $(CUDA_ARCHS)) \
		-c $< -o $@

$(BUILD)/cuda/libergo_cuda.so: $(call cuda_objects,$(CUDA_HOST_SOURCES)) $(BUILD)/cuda/kernels.o
	@echo LINK $@
	@$(CXX) -shared -pthread $(LDFLAGS) $^ $(CUDA_PATHS) -Wl,--no-undefined,--exclude-libs,ALL \
		-lcudart_static -l:libcublasLt.so.13 -l:libcudnn.so.9 -ldl -lrt -lm -o $@

# Only `make cuda` puts it beside the program, where --device auto finds it.
$(BUILD)/libergo_cuda.so: $(BUILD)/cuda/libergo_cuda.so
	@cp --remove-destination $< $@

# The proofs. tests/full/test_cuda*.py run what is built here.

EMULATOR_OBJECTS := $(call cuda_objects,$(wildcard tests/cuda/emulator/*.c))

$(BUILD)/cuda/tests/cuda/emulator/threads.o: SANITIZE_FLAGS :=

# Of the undefined behaviours, a misaligned access is the one that faults on a GPU.
$(BUILD)/cuda/emulated_kernels.o: tests/cuda/emulator/kernels.cpp tests/cuda/emulator/emulator.h \
		kernels/cuda/kernels.cu $(CUDA_HEADERS) | cuda-toolkit
	@mkdir -p $(@D)
	@echo CXX $<
	@$(CXX) -std=c++17 -I. $(CUDA_INCLUDES) -O1 -g1 -fPIC -fvisibility=hidden -fno-strict-aliasing \
		-fno-exceptions -fno-rtti -Wall -Wextra -Wshadow -Wno-unknown-pragmas $(if $(CI),-Werror) \
		$(if $(SANITIZE),-fsanitize=address$(comma)alignment -fno-sanitize-recover=all) -c $< -o $@

$(BUILD)/cuda/emulated.so: $(call cuda_objects,$(CUDA_HOST_SOURCES)) $(EMULATOR_OBJECTS) \
		$(BUILD)/cuda/emulated_kernels.o
	@echo LINK $@
	@$(LINK) -shared $^ -lm -o $@

# cuDNN needs a driver to load. The toolkit's stub is enough for it to plan.
$(BUILD)/cuda/test_engines: $(call cuda_objects,tests/cuda/test_engines.c kernels/cuda/sdpa_graph.c)
	@echo LINK $@
	@mkdir -p $(@D)/stub && ln -sf $(CUDA_HOME)/lib64/stubs/libcuda.so $(@D)/stub/libcuda.so.1
	@$(LINK) $^ $(CUDA_PATHS) -l:libcudnn.so.9 -lcmocka -lm -o $@

SANITIZED := $(BUILD)/address-undefined

test-full: cuda-proofs

cuda-proofs: test-tools
ifeq ($(CUDA_MISSING),)
	@$(MAKE) $(SUBMAKE_FLAGS) CI=true $(BUILD)/cuda/libergo_cuda.so $(BUILD)/cuda/test_engines
	@$(MAKE) $(SUBMAKE_FLAGS) SANITIZE=address,undefined BUILD=$(SANITIZED) \
		$(addprefix $(SANITIZED)/,cuda/emulated.so ergo tests/unit/test_kernels)
else
	@echo "Skipping the CUDA proofs: $(CUDA_MISSING)"
endif

cuda-mutations: cuda-toolkit cuda-proofs ## Plant faults in the CUDA back end; the emulator must catch each
	$(VENV)/bin/python tests/cuda/mutate.py $(SANITIZED)

# On a GPU. The kit is all that needs the project's libraries, with those libraries.

KIT := $(BUILD)/gpu-kit

gpu-kit: $(BUILD)/ergo $(BUILD)/libergo.so $(BUILD)/tests/unit/test_kernels ## Pack what gpu-check needs on a bare GPU machine
	@rm -rf $(KIT) && mkdir -p $(KIT)/lib
	@cp $^ $(KIT) && strip --strip-debug $(addprefix $(KIT)/,$(^F))
	@ldd $^ | awk '$$2 == "=>" && $$1 !~ /^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so/ \
		{ print $$3 }' | sort -u | xargs cp -t $(KIT)/lib
	@du -sh $(KIT)

gpu-check: $(BUILD)/cuda/libergo_cuda.so ## On a GPU: test and time the CUDA back end; ARGS go to the script
	@if pkg-config --exists $(CORE_PACKAGES) $(SERVER_PACKAGES) cmocka 2>/dev/null; then \
		$(MAKE) $(SUBMAKE_FLAGS) gpu-kit; fi
	python3 tests/cuda/gpu_check.py $(KIT) $< --cuda $(CUDA_HOME) $(ARGS)

gpu-rehearsal: train-tools gpu-kit $(BUILD)/cuda/emulated.so ## Try gpu-check's script on the emulator, at toy sizes
	$(VENV)/bin/python tests/cuda/gpu_check.py $(KIT) $(BUILD)/cuda/emulated.so --rehearse $(ARGS)

# Lint.

tidy: cuda-format $(if $(CUDA_MISSING),,$(CUDA_TIDY_TARGETS))

cuda-format:
	clang-format --dry-run --Werror $(CUDA_CXX_FILES)
	$(if $(CUDA_MISSING),@echo "Skipping clang-tidy on the CUDA back end: $(CUDA_MISSING)")

$(CUDA_TIDY_TARGETS): tidy-cuda/%:
	@echo clang-tidy $*
	@clang-tidy --quiet $* -- $(LANGUAGE) $(CUDA_INCLUDES) -fno-caret-diagnostics

-include $(patsubst %.o,%.d,$(call cuda_objects,$(wildcard kernels/cuda/*.c kernels/values.c \
	tests/cuda/*.c tests/cuda/*/*.c)))
