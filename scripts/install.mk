# Installing and packaging, and the proofs that take too long for `make test-full`.
PREFIX ?= /usr/local
MODELS ?= $(patsubst models/%/config.json,%,$(wildcard models/*/config.json))

# The shell does not expand the tilde in PREFIX=~/.local, unless it is bash.
INSTALL_ROOT = $(DESTDIR)$(if $(filter ~/%,$(firstword $(PREFIX))),$(subst ~/,$(HOME)/,$(PREFIX)),$(PREFIX))

.PHONY: install uninstall deb installable deploy-tools test-image test-fresh

install: build-packages ## Set up, build and install under PREFIX; takes DESTDIR and MODELS
	@$(MAKE) $(SUBMAKE_FLAGS) installable
	@scripts/install-files add "$(INSTALL_ROOT)" $(BUILD) $(MODELS)
	@echo "Installed $(INSTALL_ROOT)/bin/ergo, with the models: $(MODELS)"

uninstall: ## Remove what `make install` laid down under PREFIX
	@scripts/install-files remove "$(INSTALL_ROOT)"

deb: deb-packages ## Set up, and build a Debian package in build/; takes MODELS
	@$(MAKE) $(SUBMAKE_FLAGS) installable
	@scripts/debian-package $(BUILD) $(MODELS)

test-image: test-tools bootstrap-packages ## As root: run the Dockerfile's steps with no engine
	$(PYTEST) -s --tb=short tests/bare/test_image.py

test-fresh: test-tools bootstrap-packages ## As root: `make run` and `make test` on a bare Debian
	$(PYTEST) -s --tb=short tests/bare/test_fresh.py

# The CUDA back end goes along once `make cuda` has built it.
installable: all $(BUILD)/ergo.1 $(wildcard $(BUILD)/libergo_cuda.so)

$(BUILD)/ergo.1: $(BUILD)/ergo scripts/manual-page
	@echo MAN $@
	@rm -f $@
	@scripts/manual-page $< >$@

# After the others, as two installs at once would fight over apt's lock.
deploy-tools: test-tools
	@scripts/install-packages deploy
	@scripts/deploy-tools .tools
