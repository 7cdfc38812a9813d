PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

CPP_FILES := $(shell find csrc pyvoice examples benchmarks -name '*.cpp' -o -name '*.[ch]')
NATIVE_FILES := $(filter csrc/% pyvoice/%,$(CPP_FILES)) $(wildcard pyvoice/_native/*.pyx pyvoice/_native/*.px[di]) \
	CMakeLists.txt csrc/CMakeLists.txt pyvoice/model/bundled.pvmodel

.PHONY: demo test test-slow test-native test-wheel test-sanitized lint format bench clean
.PRECIOUS: $(VENV)/.extra-%

demo: $(VENV)/.built
	$(BIN)/python examples/demo.py $(if $(FILE),"$(FILE)")

test: $(VENV)/.extra-test
	$(BIN)/pytest -m "not slow" $(ARGS)

# Those packages come without their dependencies, of which the tests use few.
test-slow: $(VENV)/.extra-test
	$(INSTALL) --no-deps --requirement tests/patch/requirements.txt
	$(BIN)/pytest -m slow $(ARGS)

test-native: $(VENV)/.tools
	PATH="$(abspath $(BIN)):$$PATH" csrc/tests/run $(FLAVOURS)

# The wheel is built from the sdist, so that a file missing from either shows.
test-wheel: $(VENV)/.tools
	rm -rf dist
	$(INSTALL) build
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m build --no-isolation --quiet
	tests/check_install $$PWD/dist/*.whl
	tests/check_lowest $$PWD/dist/*.whl

# In an environment of its own. ASan's address space rules out the tests that cap or measure memory,
# and the folders that are left out add only Python to what the others run.
test-sanitized: SANITIZED := build/sanitized
test-sanitized:
	CXXFLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all -Og -g1" SKBUILD_CMAKE_BUILD_TYPE=None \
		SKBUILD_BUILD_DIR=$(SANITIZED)/cmake $(MAKE) VENV=$(SANITIZED) $(SANITIZED)/.extra-test
	LD_PRELOAD="$$($(CXX) -print-file-name=libasan.so) $$($(CXX) -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0 $(SANITIZED)/bin/pytest --capture=sys -m "not slow" \
		-k "not memory and not embedding" $(addprefix --ignore=tests/,corpus evaluation patch studies) $(ARGS)

lint: $(VENV)/.extra-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	@echo clang-format && $(BIN)/clang-format --dry-run --Werror $(CPP_FILES)

format: $(VENV)/.extra-lint
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	@echo clang-format && $(BIN)/clang-format -i $(CPP_FILES)

# Those two variables can hold OpenBLAS, and so the peers, to slower kernels.
bench: $(VENV)/.extra-bench
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/pytest benchmarks -q --benchmark-quiet $(ARGS)

clean:
	rm -rf $(VENV) build

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# The build tools stay in the environment, so that a rebuild compiles only what changed.
$(VENV)/.tools: pyproject.toml | $(BIN)/python
	$(INSTALL) cmake ninja $$($(BIN)/python -c \
		'import tomllib; print(*tomllib.load(open("$<", "rb"))["build-system"]["requires"])')
	touch $@

BUILD := PATH="$(abspath $(BIN)):$$PATH" $(INSTALL) --no-build-isolation --editable

$(VENV)/.built: $(VENV)/.tools $(NATIVE_FILES)
	@echo "Compiling the core; the first time takes about a minute"
	@$(BUILD) .
	@touch $@

$(VENV)/.extra-%: $(VENV)/.built
	@echo "Installing the [$*] extra"
	@$(BUILD) ".[$*]"
	@touch $@
