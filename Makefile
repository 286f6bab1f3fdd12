# Every target sets up what it needs, from Python 3.11 or later alone.
PYTHON ?= python3
BIN := .venv/bin
AGAINST ?= main
BUNDLE := client/cleanclust/views/page/bundle.js
# CI and Docker install the exact versions of constraints.txt. Anyone else gets those that fit their machine.
PINS ?=
INSTALL := $(BIN)/uv pip install $(if $(PINS),--constraint $(PINS))
# Python compiles each file as it is first used and must keep it. To compile all of them takes over 20 s.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-heavy test-slow lint types platforms style check-r bundle references stubs check-stubs breaking bench constraints

demo: .venv/has-run
	$(BIN)/cleanclust demo

test: .venv/has-test .venv-stubs/ready
	$(BIN)/pytest -n 2 --dist loadfile

test-heavy: .venv/has-test
	$(BIN)/pytest -n 2 --dist loadfile -m "heavy and not slow"

test-slow: .venv/has-test
	$(BIN)/pytest -m slow --timeout 3600

lint: types platforms style

types: .venv/has-lint
	$(BIN)/mypy
	for system in darwin win32; do $(BIN)/mypy --platform $$system --cache-dir .mypy_cache/$$system client/cleanclust/system.py || exit; done

# Fails where a machine that we claim would find no wheel for something. Each is a platform and a Python.
PLATFORMS := $(foreach system,x86_64-manylinux_2_28 aarch64-apple-darwin x86_64-pc-windows-msvc,$(system):3.11.2 $(system):3.15) \
	x86_64-apple-darwin:3.11.2 x86_64-apple-darwin:3.13
platforms: $(BIN)/uv
	for machine in $(PLATFORMS); do echo $$machine; $(BIN)/uv pip compile --quiet --only-binary :all: \
		--python-platform $${machine%:*} --python-version $${machine#*:} pyproject.toml >/dev/null || exit; done

style: .venv/has-lint node_modules/ready check-stubs
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/buf lint
	$(BIN)/lint-imports
	npm run --silent lint
	npm run --silent bundle | cmp - $(BUNDLE) || { echo "The report's script is stale: run make bundle"; exit 1; }

# Fails at a warning or a note too. `make test` runs the package's tests. An empty repository keeps it offline.
check-r:
	rm -rf build/r && mkdir -p build/r/src/contrib && touch build/r/src/contrib/PACKAGES
	echo 'options(repos = "file://$(CURDIR)/build/r")' > build/r/offline.R
	cd build/r && R CMD build ../../client/r && R_PROFILE_USER="$$PWD/offline.R" R CMD check --no-manual --no-tests *.tar.gz
	grep -qx 'Status: OK' build/r/cleanclust.Rcheck/00check.log

# The report's script is committed as one file, so that an install needs no Node.
bundle: node_modules/ready
	npm run --silent bundle > $(BUNDLE)

references: .venv/has-run
	$(BIN)/python scripts/write_references.py
	$(BIN)/python scripts/write_r_package.py

stubs: .venv-stubs/ready
	.venv-stubs/bin/python scripts/generate_stubs.py

check-stubs: .venv-stubs/ready
	.venv-stubs/bin/python scripts/generate_stubs.py --check

# Fails where the proto files would break a client built at the git revision AGAINST.
breaking: .venv/has-lint
	$(BIN)/buf breaking --against ".git#ref=$$(git rev-parse '$(AGAINST)^{commit}')"

bench: .venv/has-test .venv/has-bench
	$(BIN)/python -m benchmarks $(ONLY)

# Pins the versions that are installed now.
constraints: .venv/has-test .venv/has-lint .venv/has-bench
	$(BIN)/uv pip freeze --exclude-editable > constraints.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	@echo "Making the environment .venv, with uv to install into it ..."
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/has-%: pyproject.toml $(PINS) | $(BIN)/uv
	$(INSTALL) --python .venv --editable '.$(if $(filter-out run,$*),[$*])'
	@touch $@

# The generator caps protobuf's version, so it lives apart. An old one makes stubs that more runtimes load.
# The example of a client from the proto files runs here too, and reads Arrow.
.venv-stubs/ready: | $(BIN)/uv
	$(PYTHON) -m venv --without-pip .venv-stubs
	$(BIN)/uv pip install --quiet --python .venv-stubs grpcio-tools==1.71.2 mypy-protobuf==3.6.0 pyarrow
	@touch $@

# The tools that the examples' tests run. Without micromamba, the grpcurl test skips unless grpcurl is on the path.
.venv-examples/ready: | $(BIN)/uv
	if command -v micromamba >/dev/null; then micromamba create --quiet --yes --prefix "$(CURDIR)/.venv-examples" -c conda-forge grpcurl; fi
	$(PYTHON) -m venv --without-pip .venv-examples
	$(BIN)/uv pip install --quiet --python .venv-examples snakemake
	@touch $@

node_modules/ready: package-lock.json
	npm ci --silent --no-audit --no-fund
	@touch $@
